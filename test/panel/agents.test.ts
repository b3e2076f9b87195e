import { expect, test } from 'vitest';
import { byAgent, delegate, held } from '../core/agents/support';
import { bash, read } from '../support/tools';
import { openPanel } from './page';

test("an agent's line shows its step and cost, opens to its calls and report, and has its own Stop", async () => {
  const report = held('The total is in **cart.js**.');
  const { fakeOptions } = byAgent({
    main: [
      [
        delegate('tests', { name: 'tester', run_in_background: true }),
        delegate('search', { subagent_type: 'Explore' }),
      ],
    ],
    search: [read('cart.js'), report],
    tests: [bash('npm test')],
  });
  const { page, ask, shows, button } = await openPanel({ files: { 'cart.js': 'total\n' }, fakeOptions });
  await ask();
  const explore = page.getByRole('group', { name: 'Agent Explore' });
  await explore.getByText('Read cart.js').waitFor();
  await explore.getByText(/\$0\.\d\d/).waitFor();
  await shows('Asked by the agent tester');
  expect(await page.locator('.row-tool').count()).toBe(0);

  report.open();
  await explore.getByRole('button', { name: /Do search/ }).click();
  await explore.locator('strong', { hasText: 'cart.js' }).waitFor();
  await explore.getByRole('button', { name: /^Read cart\.js/ }).waitFor();
  await page.getByRole('list', { name: 'Background agents' }).getByRole('button', { name: 'Stop tester' }).click();
  await shows('tester stopped: Do tests');
  expect(await button('Allow').count()).toBe(0);
});
