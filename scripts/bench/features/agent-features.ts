import { inRoot } from '../../lib/run.js';
import { call } from '../../../test/fake/server';
import { DONE, type Feature, type Job } from './feature';
import { many, type Inputs } from './inputs';

const filesOf = (count: number, each: (index: number) => [string, string]): Record<string, string> =>
  Object.fromEntries(many(count, each));

function mcp(tools: number, rows: number): Job {
  const tables = { command: process.execPath, args: [inRoot('scripts/bench/features/mcp-server.js'), `${tools}`] };
  return {
    homeFiles: { '.claude.json': { mcpServers: { tables } } },
    script: [
      call('WaitForMcpServers', {}),
      call('ToolSearch', { query: 'rows of table 7' }),
      call('mcp__tables__table_7', { rows }),
    ],
    sent: /row 1/,
  };
}

/** Something done to a conversation of `size` turns. */
function onConversation(name: string, more: Job): Feature {
  const job = (size: number, inputs: Inputs): Job => ({
    earlier: { transcript: inputs.transcript(size), imported: true },
    ...more,
  });
  return { name, usual: 50, unit: 'turns', job };
}

export const AGENT_FEATURES: Feature[] = [
  { name: 'A reply', usual: 2, unit: 'kB', job: (size, inputs) => ({ script: [reply(inputs, size)] }) },
  {
    name: 'Bash with much output',
    usual: 1,
    unit: 'MB',
    job: (size, inputs) => ({
      files: { 'line.txt': `\x1b[32mok\x1b[0m ${inputs.words(8)}` },
      script: [call('Bash', { command: `yes "$(cat line.txt)" | head -c ${size * 1e6}` })],
      sent: /characters left out/,
    }),
  },
  {
    name: 'Background jobs',
    usual: 2,
    unit: 'jobs',
    job: (size) => ({
      script: [
        many(size, () => call('Bash', { command: 'seq 100000; sleep 600', run_in_background: true })),
        (body: object) => jobIds(body).map((task_id) => call('TaskOutput', { task_id, timeout: 1 })),
        (body: object) => jobIds(body).map((task_id) => call('TaskStop', { task_id })),
      ],
      sent: /100000/,
    }),
  },
  {
    name: 'WebFetch',
    usual: 300,
    unit: 'kB',
    job: (size, inputs) => ({
      webPage: inputs.html(size * 1.2),
      script: (url) => [call('WebFetch', { url })],
      sent: /There is more/,
    }),
  },
  {
    name: 'Instructions with imports and rules',
    usual: 20,
    unit: 'of each',
    job: (size, inputs) => ({
      files: {
        'CLAUDE.md': many(size, (n) => `See @notes/${n}.md on ${inputs.words(9)}.`).join('\n'),
        ...filesOf(size, (n) => [`notes/${n}.md`, `# Note ${n}\n\n${inputs.words(150)}`]),
        ...filesOf(size, (n) => [
          `.claude/rules/${n}.md`,
          `---\npaths: ["src/part${n}/**/*.{js,ts}"]\n---\nRule ${n}: ${inputs.words(80)}`,
        ]),
        ...inputs.project(1),
      },
      script: [call('Read', { file_path: 'src/part0/file0.js' })],
      sent: /Note 19[^]*Rule 0:/,
    }),
  },
  {
    name: 'Skills',
    usual: 20,
    unit: 'skills',
    job: (size, inputs) => ({
      homeFiles: filesOf(size, (n) => [
        `.claude/skills/skill-${n}/SKILL.md`,
        `---\nname: skill-${n}\ndescription: ${inputs.words(25)}\n---\nSteps of ${n}: ${inputs.words(700)}`,
      ]),
      script: [call('Skill', { skill: 'skill-7' })],
      sent: /Steps of 7/,
    }),
  },
  {
    name: 'Hooks',
    usual: 3,
    unit: 'a call',
    job(size, inputs) {
      const hooks = many(size, (n) => ({ type: 'command', command: `cat > /dev/null; echo ran ${n} >> hooks.log` }));
      return {
        files: inputs.project(5, 300),
        settings: { hooks: { PreToolUse: [{ matcher: 'Read', hooks }] } },
        script: many(5, (n) => call('Read', { file_path: `src/part0/file${n}.js` })),
        holds: ['hooks.log', /ran 2/],
      };
    },
  },
  {
    name: 'Subagents',
    usual: 2,
    unit: 'agents',
    job: (size, inputs) => ({
      script: [
        many(size, () => call('Agent', { description: 'Look around', prompt: inputs.words(50) })),
        ...many(size, () => `Report: ${inputs.words(500)}`),
      ],
      sent: /Report: /,
    }),
  },
  {
    name: 'A subagent in a worktree',
    usual: 300,
    unit: 'files',
    job: (size, inputs) => ({
      files: inputs.project(size),
      git: true,
      staged: true,
      script: [
        call('Agent', { description: 'Rename', prompt: 'Rename it.', isolation: 'worktree' }),
        call('Bash', { command: "find src -name '*0.js' -exec sed -i s/legacy/modern/ {} +" }),
        'Renamed.',
      ],
      holds: ['src/part0/file0.js', /modern/],
    }),
  },
  { name: 'MCP tools', usual: 50, unit: 'tools', job: (size) => mcp(size, 10) },
  { name: 'MCP result', usual: 300, unit: 'kB', job: (size) => mcp(10, size * 18) },
  {
    name: 'Mentions',
    usual: 5,
    unit: 'files',
    job(size, inputs) {
      const files = inputs.project(size, 200);
      return { files, prompt: `Compare @src/ and @${Object.keys(files).join(' @')}`, sent: /legacy\(/ };
    },
  },
  {
    name: 'A dropped text',
    usual: 1,
    unit: 'MB',
    job: (size, inputs) => ({
      dropped: { name: 'build.log', bytes: Buffer.from(inputs.code(size * 30_000)) },
      sent: /characters left out/,
    }),
  },
  {
    name: 'A dropped photo',
    usual: 1.2,
    unit: 'megapixels',
    job: (size, inputs) => ({ dropped: { name: 'a.jpg', bytes: inputs.photo(size) }, sent: /image\/jpeg/ }),
  },
  {
    name: 'Import from Claude Code',
    usual: 50,
    unit: 'turns',
    job: (size, inputs) => ({ earlier: { transcript: inputs.transcript(size) }, sent: /"role":"assistant"/ }),
  },
  onConversation('Resume', { sent: /"role":"assistant"/ }),
  onConversation('Compact', {
    afterwards: {
      serve: ({ send, until, view }) => {
        send({ type: 'compact' });
        return until(() => [...view().items.values()].some(({ kind }) => kind === 'summary'));
      },
      terminal: (terminal) => terminal.run('/compact', 'replaced with this summary'),
    },
  }),
  onConversation('Fork', {
    afterwards: {
      serve: ({ send, until, view }) => {
        send({ type: 'forkConversation' });
        return until(() => view().status.title.startsWith('Fork'));
      },
      terminal: (terminal) => terminal.run('/fork', 'Fork: '),
    },
  }),
  onConversation('Export', { afterwards: { terminal: (terminal) => terminal.run('/export', 'Saved as') } }),
  onConversation('/context', {
    afterwards: {
      serve: ({ send, until, heard }) => {
        send({ type: 'inspect' });
        return until(() => heard.has('inspection'));
      },
      terminal: (terminal) => terminal.run('/context', 'Context: '),
    },
  }),
];

function reply(inputs: Inputs, kilobytes: number): string {
  const part = (): string => `${inputs.words(90)}\n\n\`\`\`js\n${inputs.code(10)}\`\`\`\n\n`;
  return many(kilobytes, part).join('') + DONE;
}

function jobIds(body: object): string[] {
  return [...new Set(JSON.stringify(body).match(/\bjob-[0-9a-f]{6}\b/g))];
}
