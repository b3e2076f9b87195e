import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../support/wire';
import { startEditor } from './driver';

test('the first run offers other providers, checks the one chosen, and lists its models', async () => {
  const server = await startServer({
    pages: { '/v1/models': { data: [{ id: 'coder', context_length: 50_000 }, { id: 'thinker' }] } },
  });
  onTestFinished(server.close);
  const editor = await startEditor({ env: { ANTHROPIC_API_KEY: undefined } });
  await editor.openChat();
  await editor.button('Choose another provider').click();
  const box = editor.page.locator('.quick-input-widget');
  await editor.pick('LM Studio');
  await box.getByText('Address of LM Studio').waitFor();
  await editor.quickInput.fill(server.url);
  await editor.press('Enter');
  await editor.page.getByText('Redline is connected to LM Studio, with 2 models.').first().waitFor();

  await editor.send('hi');
  await editor.sees('Hello.');
  expect(server.posts()[0].body.model).toBe('coder');
  await editor.panel.locator('[title^="Context:"][title$="of 50,000 tokens"]').waitFor();
  await editor.panel.locator('.settings [aria-label="Model"]').click();
  await editor.panel.getByText('thinker').waitFor();
});
