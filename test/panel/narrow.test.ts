import { expect, test } from 'vitest';
import { openPanel } from './page';

test('the line below the input cuts no name off, from the narrowest side bar up', async () => {
  const { page, ask, shows, controller } = await openPanel({ script: ['Hello.'] });
  await controller.receive({ type: 'setMode', mode: 'acceptEdits' });
  await ask('Hi');
  await shows('Hello.');
  await page.getByTitle('Estimated cost').waitFor();
  for (const width of [250, 300, 340, 380]) {
    await page.setViewportSize({ width, height: 600 });
    const cut = await page
      .locator('.settings .selected-value')
      .evaluateAll((names) => names.map((name) => name.scrollWidth - name.clientWidth));
    expect(cut, `at ${width} px`).toEqual([0, 0, 0]);
  }
});
