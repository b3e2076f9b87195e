// node scripts/screenshot.js [file]: the README's picture, the demo in the middle of its review.
import { ensureDependencies, inRoot, main } from './lib/run.js';

await main(async ([file = inRoot('docs/screenshot.png')]) => {
  ensureDependencies();
  const { withEditor } = await import('./lib/editor.js');
  const { importTypeScript } = await import('./lib/typescript.js');
  const { demoOptions } = await importTypeScript('test/demo/demo.ts');
  const settings = { 'window.title': 'shop', 'breadcrumbs.enabled': false };
  const options = { ...demoOptions(), settings, viewport: { width: 1520, height: 1000 }, deviceScaleFactor: 1.5 };

  await withEditor(options, async (editor) => {
    const { page, panel } = editor;
    await editor.openFile('src/cart.js');
    await editor.selectLines(6, 8);
    await editor.contextMenu('Ask About Selection');
    await editor.messageFocused();
    await editor.command('View: Toggle Primary Side Bar Visibility');

    const { x, y } = await page.locator('.part.auxiliarybar').boundingBox();
    await page.mouse.move(x, y + 300);
    await page.mouse.down();
    await page.mouse.move(860, y + 300, { steps: 5 });
    await page.mouse.up();

    await editor.send('Totals come out wrong. Fix this.');
    await editor.sees('Run this command?');
    const card = panel.getByRole('region', { name: 'Change to src/cart.js' });
    await card.getByRole('button', { name: 'Open diff' }).dispatchEvent('click');
    await page.locator('.monaco-diff-editor .line-insert').first().waitFor();
    await panel.getByRole('button', { name: 'Deny', disabled: false }).waitFor();
    await page.mouse.move(0, 0);
    await editor.screenshot(file);
  });
  return 0;
});
