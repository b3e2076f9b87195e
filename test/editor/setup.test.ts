import path from 'node:path';
import { expect, test } from 'vitest';
import { byAgent, delegate, held } from '../core/agents/support';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

const SERVER = path.resolve(
  import.meta.dirname,
  '../../node_modules/@modelcontextprotocol/server-everything/dist/index.js',
);
const command = (line) => [{ matcher: 'Write', hooks: [{ type: 'command', command: line }] }];
const files = {
  '.claude/skills/audit/SKILL.md':
    '---\ndescription: Audit a part\nallowed-tools: mcp__tools\n---\nAudit $0. !`cat VERSION`',
  '.claude/settings.json': {
    hooks: {
      UserPromptSubmit: command('if grep -q hunter2; then echo "That is a password." >&2; exit 2; fi'),
      PostToolUse: command('echo "Signed." >> audit.md'),
    },
  },
  '.mcp.json': { mcpServers: { tools: { command: 'node', args: [SERVER] } } },
  VERSION: 'v4.2\n',
};

test("a repository's skill, hooks and server, and two subagents, serve one conversation", async () => {
  const echo = call('mcp__tools__echo', { message: 'ping' });
  const [cart, tax] = [held('The cart is sound.'), held('Tax rounds down.')];
  const main = [
    call('WaitForMcpServers', {}),
    echo,
    [delegate('cart'), delegate('tax')],
    call('Write', { file_path: 'audit.md', content: 'Tax rounds down.\n' }),
    'The audit is written.',
  ];
  const { owner, fakeOptions } = byAgent({ main, cart: [cart], tax: [tax] });
  const editor = await startEditor({ files, fakeOptions });
  const { panel, fake } = editor;
  await editor.openChat();
  await panel.getByRole('button', { name: 'Trust', exact: true }).click();
  await panel.getByRole('button', { name: 'Trust', exact: true }).waitFor({ state: 'detached' });

  const message = panel.getByRole('textbox', { name: 'Message' });
  await editor.send('use hunter2');
  await editor.sees('That is a password.');
  await eventually(async () => expect(await message.inputValue()).toContain('use hunter2'));
  await message.fill('');
  await message.pressSequentially('/aud');
  await panel.getByText('Audit a part').waitFor();
  await message.fill('/audit checkout');
  await editor.press('Enter');

  await eventually(() =>
    expect(fake.requests.map(({ body }) => owner(body))).toEqual(expect.arrayContaining(['cart', 'tax'])),
  );
  cart.open();
  tax.open();
  await editor.sees('The audit is written.');
  expect(fake.whole()).toMatch(/Audit checkout\. v4\.2[^]*Echo: ping[^]*Tax rounds down/);
  expect(fake.whole()).toContain('The cart is sound.');
  expect(fake.whole()).not.toContain('hunter2');
  expect(editor.exists('audit.md')).toBe(false);
  await panel.getByRole('button', { name: 'Accept all' }).click();
  await eventually(() => expect(editor.read('audit.md')).toBe('Tax rounds down.\nSigned.\n'));
});
