import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

test('the diff of a chat in a hidden tab outlives a reload, and can be accepted', async () => {
  const editor = await startEditor({ script: [call('Write', { file_path: 'a.txt', content: 'proposed\n' }), 'Done.'] });
  await editor.command('Redline: New Conversation in a Tab');
  await editor.messageFocused();
  await editor.send('make a file');
  await editor.sees('Done.');
  await editor.button('Open diff').click();
  await editor.code.getByText('proposed').waitFor();

  await editor.reload();
  await editor.code.getByText('proposed').waitFor();
  await editor.command('Redline: Accept File');
  await eventually(() => expect(editor.read('a.txt')).toBe('proposed\n'));
  await editor.activeTab.getByText('make a file').waitFor();
  await editor.sees('Done.');
});
