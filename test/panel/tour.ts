import { delegate, held } from '../core/agents/support';
import { call } from '../fake/server';
import { bash, write } from '../support/tools';
import { openPanel, painted } from './page';

const REPLY = `## Cause\n\nSee \`a.js:1\` and [the guide](https://example.com).\n\n- One\n\n| A | B |\n|-|-|\n| 1 | 2 |\n
\`\`\`js\nclass Cart { total(items) { return items.length + 1 + "${'wide '.repeat(30)}"; } } // cents\n\`\`\`\n\nFinished.`;
const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] };
const files = {
  'CLAUDE.md': 'Be brief.\n',
  'a.js': '// One\nlet a = 1;\n',
  'long.txt': 'line\n'.repeat(100),
  '.claude/settings.json': { hooks },
};
const asking = () =>
  call('AskUserQuestion', { questions: [{ question: 'Which?', options: [{ label: 'Red' }, { label: 'Blue' }] }] });

/** Takes the panel through its states and screens, and calls `visit` in each. */
export async function tour(visit) {
  const panel = await openPanel({
    files,
    settings: { permissions: { allow: ['Bash(echo *)', 'Bash(sleep *)'] } },
    script: [
      [call('Read', { file_path: 'a.js' }), call('Read', { file_path: 'none.js' }), bash('cat long.txt')],
      call('TodoWrite', { todos: [{ content: 'Fix', status: 'in_progress', activeForm: 'Fixing' }] }),
      asking(),
      write('a.js', '// One\nlet a = 2;\n'),
      bash('touch b'),
      REPLY,
    ],
    fakeOptions: { otherwise: 'Done.' },
  });
  const { page, ask, shows, button, message } = panel;
  const at = async (name, ready) => {
    await ready;
    await painted(page);
    await visit(name, panel);
  };
  await at('welcome', button('Trust').click({ trial: true }));
  await message.fill('/co');
  await at('menu', page.getByRole('option', { name: '/compact' }).waitFor());
  await ask();
  await page.getByRole('radio', { name: 'Red' }).press('Space');
  await at('question', button('Answer').click({ trial: true }));
  await button('Answer').click();
  await button('Don’t ask again').click();
  await button('Reject with a reason').click();
  await button('Comment on line 2').click();
  await at('prompt and diff', button('Deny').click({ trial: true }));
  await button('Deny').click();
  await shows('Finished.');
  for (const name of [/cat long.txt/, /^Tasks:/, /^Not applied yet/]) await page.getByRole('button', { name }).click();
  await at('reply', page.locator('.code-block .hljs-keyword').first().waitFor());
  await button('Accept all').click();
  await message.press('Control+f');
  await at('find', page.getByRole('search').waitFor());
  await button('Close find').click();

  const screens = {
    help: () => shows('New line'),
    context: () => shows('System prompt'),
    permissions: () => shows('Recently denied'),
    memory: () => shows('CLAUDE.md'),
    cost: () => shows('System prompt'),
    doctor: () => page.locator('.screen li').first().waitFor(),
    mcp: () => button('Add a server').click(),
    async rewind() {
      await at('messages to rewind', page.locator('.rewind .list-row').first().waitFor());
      await page.keyboard.press('Enter');
      await button('Files only').waitFor();
    },
    resume: async () => {
      await page.locator('.history .list-row').hover();
      await button('Rename').click();
    },
  };
  for (const [name, ready] of Object.entries(screens)) {
    await ask(`/${name}`);
    await at(name, ready());
    await page
      .locator('.stage-layer:not([inert])')
      .getByRole('button', { name: /^Close/ })
      .click();
  }
  panel.fake.script(call('ExitPlanMode', { plan: '1. Write' }));
  await ask('/plan more');
  await at('plan', button('Keep planning').click({ trial: true }));

  panel.fake.script(
    [
      call('ScheduleWakeup', { delaySeconds: 3600, prompt: 'Check the build' }),
      bash('echo Listening; sleep 100', { description: 'Dev server', run_in_background: true }),
      delegate('search', { name: 'finder', run_in_background: true }),
      bash('echo Building; sleep 100'),
    ],
    call('Read', { file_path: 'a.js' }),
    held('Found.'),
  );
  await button('Yes, review edits').click();
  await button('Move to background').waitFor();
  await page.getByRole('button', { name: /^Dev server/ }).click();
  await page
    .getByRole('group', { name: 'Agent finder' })
    .getByRole('button', { name: /Do search/ })
    .click();
  await message.fill('Later');
  await message.press('Alt+Enter');
  await at('jobs, a subagent and the queue', button('Remove from the queue').waitFor());
}
