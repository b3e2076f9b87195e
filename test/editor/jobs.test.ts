import { expect, test } from 'vitest';
import { bash } from '../support/tools';
import { eventually, startEditor } from './driver';

test('Open in terminal types the command, and only Enter runs it', async () => {
  const asking = "if [ -t 0 ]; then touch typed; else printf 'Password: '; sleep 600; fi";
  const editor = await startEditor({
    homeFiles: { '.claude/settings.json': { permissions: { allow: ['Bash'] } } },
    settings: { 'terminal.integrated.defaultProfile.linux': 'bash', 'terminal.integrated.gpuAcceleration': 'off' },
    script: [
      bash('echo Listening on port 3000; sleep 600', { description: 'Dev server', run_in_background: true }),
      bash(asking),
    ],
  });
  await editor.openChat();
  await editor.send('Start it.');
  await editor.button('Open in terminal').click();
  // The shell's prompt has come, and the command stands after it.
  await editor.page.locator('.xterm-rows', { hasText: /[$#]\sif.*touch typed/ }).waitFor();
  expect(editor.exists('typed')).toBe(false);
  await editor.page.locator('.terminal-wrapper.active').click();
  await editor.page.keyboard.press('Enter');
  await eventually(() => expect(editor.exists('typed')).toBe(true));
});
