// The texts, projects and conversations that the scenes use.
import path from 'node:path';
import { importTypeScript } from '../lib/typescript.js';

const { ConversationStore } = await importTypeScript('src/store/conversations.ts');

export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
export const code = (n) => `const total${n} = items.reduce((sum, item) => sum + item.price * ${n}, 0);`;
export const sentence = (n) =>
  `The **total** in \`src/cart.js:${n + 1}\` ignores the quantity, as [the guide](https://example.com) says.`;
export const section = (n) =>
  `## Part ${n}\n\n${sentence(n)} ${sentence(n)}\n\n- ${sentence(n)}\n- Short\n\n\`\`\`js\n${times(5, code).join('\n')}\n\`\`\`\n\n`;

/** A reply of numbered tokens, each of which is one event of the fake, at 100 a second. */
export function tokens(count) {
  const text = times(count, (n) => `token${String(n).padStart(4, '0')} of the reply${n % 20 === 19 ? '\n\n' : ', '}`);
  return { content: [{ type: 'text', text: text.join('') }], delayMs: 10 };
}

/** A small repository with instructions. */
export const PROJECT = {
  git: true,
  files: {
    'CLAUDE.md': 'Run the tests before you finish.\n',
    ...Object.fromEntries(times(200, (n) => [`src/part${n % 10}/file${n}.txt`, `${times(10, code).join('\n')}\n`])),
  },
};

const TURNS_BETWEEN_SUMMARIES = 200;
const usage = { input: 1000, output: 100, cacheRead: 0, cacheWrite: 0, costUsd: 0 };

/** Four messages, in 6 kB of log: a question, a call, its result and an answer. */
function turn(id, n) {
  const [callId, output] = [`toolu_saved_${n}`, times(28, code).join('\n')];
  const said = (step, ...content) => ({
    type: 'assistant',
    stepId: `${n}-${step}`,
    content,
    model: 'claude-opus-5-6',
    usage,
  });
  const item = { kind: 'tool', id: callId, name: 'Bash', state: 'done', subject: 'npm test', text: output };
  return [
    ...(n > 0 && n % TURNS_BETWEEN_SUMMARIES === 0
      ? [{ type: 'compaction', summary: section(n), text: section(n) }]
      : []),
    { type: 'user', message: { text: `Why is the total of cart ${n} wrong?`, attachments: [], chips: [] } },
    { type: 'context', items: [] },
    said(1, { type: 'tool_use', id: callId, name: 'Bash', input: { command: 'npm test' } }),
    { type: 'result', callId, content: output, item },
    said(2, { type: 'text', text: `${section(n)}See ticket-${id}-${n}.` }),
    { type: 'turnEnded' },
  ];
}

/** Saves a conversation whose title is its id, and gives the words that end it. */
export async function saveConversation({ home, root }, id, messages) {
  const turns = Math.ceil(messages / 4);
  const facts = times(turns, (n) => turn(id, n)).flat();
  await new ConversationStore(path.join(home, '.redline')).log(id).createWith(root, id, facts);
  return `ticket-${id}-${turns - 1}`;
}
