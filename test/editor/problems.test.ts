import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { png } from '../core/media/samples';
import { eventually, startEditor } from './driver';

const files = {
  'tsconfig.json': { compilerOptions: { strict: true, lib: ['es5'], types: [] } },
  'price.ts': 'export function price(count: number) {\n  return count * 2;\n}\n',
  'cart.ts': "import { price } from './price';\nprice(3);\n",
  'logo.png': png(2400, 600),
  'label.ts': 'export const label: string = 1;\n',
};

test('a quick fix starts a turn, and Accept is followed by an offer to fix the new errors', async () => {
  const editor = await startEditor({ files });
  const { fake, page, panel, button, message } = editor;
  fake.script(
    ['logo.png', 'price.ts'].map((file_path) => call('Read', { file_path })),
    call('Edit', { file_path: 'price.ts', old_string: 'count: number', new_string: 'count: string' }),
    'Staged.',
    'On it.',
  );
  await editor.openFile('label.ts');
  await page.locator('.squiggly-error').first().waitFor();
  await editor.press('F8');
  await editor.press('Escape');
  await editor.command('Quick Fix...');
  await page.locator('.action-widget').getByText('Fix with Redline').waitFor();
  await editor.press('Enter');
  await panel.getByText('Staged.').waitFor();
  expect(fake.newest(0)).toMatch(/label: string = 1;[^]*not assignable[^]*Fix the problem at label\.ts:1\./);

  // The packaged extension scaled it, in its worker.
  const image = panel.getByRole('img', { name: 'Image from logo.png' });
  await eventually(async () => expect(await image.evaluate((element) => element.naturalWidth)).toBe(2000));

  await message.fill('A draft');
  await button('Accept all').click();
  await button('Fix 2 new errors').click();
  await eventually(() =>
    expect(fake.newest()).toMatch(/price\.ts:2:10 error[^]*cart\.ts:2:7 error[^]*Fix 2 new errors$/),
  );
  expect(fake.newest()).not.toMatch(/label\.ts:1:14/);
  await button('Fix 2 new errors').waitFor({ state: 'detached' });
  expect(await message.inputValue()).toBe('A draft');
});
