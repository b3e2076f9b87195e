import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { openPanel, painted } from './page';

const replies = (count) =>
  Array.from({ length: count }, (_, n) => ({
    type: 'item',
    item: { kind: 'reply', id: `r${n}`, text: `Reply ${n}.` },
  }));

test('markup in a reply stays text, and only web and file links are links', async () => {
  const reply = [
    '<img src=x onerror=alert(1)> <script>alert(2)</script> List<String> in __init__.py is **bold**',
    '[run](command:workbench.action.quit) [js](javascript:alert(3)) [share](//host/a.txt) ![logo](https://example.com/a.png)',
    'See tài-liệu/mã.ts:12, `src/a.ts:3` and [this](docs/my%20page.md#L7), not `user.name`. End.',
  ].join('\n\n');
  const { page, ask, shows, sent } = await openPanel({ script: [reply] });
  await ask();
  await shows('End.');
  await shows('<img src=x onerror=alert(1)> <script>alert(2)</script> List<String> in __init__.py is bold');
  expect(await page.locator('.markdown :is(img, script, em, [href])').count()).toBe(0);
  expect(await page.locator('.markdown strong').allTextContents()).toEqual(['bold']);
  for (const link of await page.getByRole('link').all()) await link.click();
  await eventually(() =>
    expect([...sent('openLink'), ...sent('openFile')]).toMatchObject([
      { url: 'https://example.com/a.png' },
      { path: 'tài-liệu/mã.ts', line: 12 },
      { path: 'src/a.ts', line: 3 },
      { path: 'docs/my page.md', line: 7 },
    ]),
  );
});

test('a code block is coloured and usable, inside a list too', async () => {
  const { page, ask, shows, button, sent } = await openPanel({
    script: ['1. First\n\n   ```js\n   const a = "<b>";\n   ```\n\nEnd.'],
  });
  await ask();
  await shows('End.');
  await page.locator('li .hljs-keyword').waitFor();
  await button('Apply as a diff').click();
  await eventually(() => expect(sent('useCode')).toMatchObject([{ action: 'apply', code: 'const a = "<b>";' }]));
});

test('all blocks that came before the highlighter get their colours, and a wide line can be scrolled to', async () => {
  const wide = `const wide = [${'1234567, '.repeat(60)}'last'];`;
  const blocks = [...Array(12).fill('const a = 1;'), wide].map((code) => `\`\`\`js\n${code}\n\`\`\`\n`);
  const { page, ask } = await openPanel({ script: [blocks.join('\n')] });
  await ask();
  await eventually(async () => expect(await page.locator('.code-block:has(.hljs-keyword)').count()).toBe(13));
  await page.getByText("'last'").click({ trial: true, timeout: 10_000 });
  const pre = page.locator('.code-block > pre').last();
  expect(await pre.evaluate(({ scrollLeft }) => scrollLeft)).toBeGreaterThan(1000);
});

test('a small upward scroll holds the view, even when a prompt comes', async () => {
  const next = {};
  next.promise = new Promise((resolve) => (next.resolve = resolve));
  const { page, ask, post, shows, button } = await openPanel({ script: [() => next.promise] });
  await ask();
  await shows('Working');
  await post(replies(40));
  const top = () => page.getByRole('log').evaluate((log) => log.scrollTop);
  await eventually(async () => expect(await top()).toBeGreaterThan(100));
  const atEnd = await top();
  await page.mouse.move(200, 200);
  await page.mouse.wheel(0, -10);
  await eventually(async () => expect(await top()).toBe(atEnd - 10));
  next.resolve(call('Bash', { command: 'touch made' }));
  await button('Needs your input').waitFor();
  await painted(page);
  expect(await top()).toBe(atEnd - 10);
  await button('Needs your input').click();
  await eventually(async () => expect(await top()).toBeGreaterThan(atEnd));
});

test('a long transcript draws a window, which slides without moving the text', async () => {
  const { page, post, shows, button } = await openPanel();
  await post(replies(5000));
  await shows('Reply 4999.');
  await painted(page);
  for (let step = 0; step < 12; step++) {
    const [text, y] = await page.getByRole('log').evaluate((log) => {
      log.scrollTop = 0;
      const row = log.querySelector('.row');
      return [row.textContent, row.getBoundingClientRect().y];
    });
    await eventually(async () => expect(await page.locator('.row').first().textContent()).not.toBe(text));
    await painted(page);
    expect(Math.abs((await page.getByText(text).boundingBox()).y - y)).toBeLessThan(3);
  }
  expect(await page.locator('.row').count()).toBeLessThanOrEqual(200);
  await button('Jump to latest').click();
  await shows('Reply 4999.');
});
