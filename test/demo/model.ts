// The demo's scripted model. It keeps no state: each reply follows from the request, so any order of events works.
import { call, say, textOf, think } from '../fake/server';

const FIXES = [
  {
    file: 'src/cart.js',
    wrong: 'sum + item.price, 0',
    right: 'sum + item.price * item.quantity, 0',
    why: '`subtotal` ignores quantities (`src/cart.js:7`)',
  },
  {
    file: 'src/cart.js',
    wrong: 'amount > FREE_SHIPPING_FROM',
    right: 'amount >= FREE_SHIPPING_FROM',
    why: 'An order of exactly $50 pays shipping (`src/cart.js:17`)',
  },
  {
    file: 'src/money.js',
    wrong: '${cents / 100}',
    right: '${(cents / 100).toFixed(2)}',
    why: '`formatPrice` drops a final zero (`src/money.js:8`)',
  },
];

const edit = (file, from, to) => call('Edit', { file_path: file, old_string: from, new_string: to });
const runTests = () => call('Bash', { command: 'npm test', description: 'Check the fixes' });
const read = (file) => call('Read', { file_path: file });

function lookAround() {
  return [
    think('The cart and its price helpers are small, so I can read both and see who calls them.'),
    say('I’ll check how a total is worked out.'),
    call('Grep', { pattern: 'subtotal|formatPrice' }),
    read('src/cart.js'),
    read('src/money.js'),
  ];
}

function afterReading(source, request) {
  const needed = FIXES.filter(({ wrong }) => source.includes(wrong));
  if (needed.length > 0) {
    const found = say(`Here is what’s wrong:\n\n${needed.map(({ why }) => `- ${why}`).join('\n')}`);
    return [found, ...needed.map(({ file, wrong, right }) => edit(file, wrong, right))];
  }
  const made = FIXES.filter(({ right }) => source.includes(right));
  const lastRun = request.messages.map(({ content }) => /\bfail (\d+)/.exec(textOf(content))?.[1]).findLast(Boolean);
  if (lastRun !== '0' || made.length === 0) return [say('The code looks right to me, so I’ll test it.'), runTests()];
  return [
    say('The bugs are fixed, and they are all that this script knows. I’ll put them back so that you can try again.'),
    ...made.map(({ file, wrong, right }) => edit(file, right, wrong)),
  ];
}

function afterEditing(calls) {
  const restored = calls.some(({ input }) => FIXES.some(({ wrong }) => input.new_string === wrong));
  return restored ? 'Accept these edits, then send any message to go round again.' : runTests();
}

function afterTesting(result) {
  if (/\bfail 0\b/.test(result))
    return 'All three tests pass: quantities count, $50 ships free, and prices show cents.';
  if (/\bfail \d/.test(result))
    return 'Some tests still fail, because not every fix is in. Send any message and I’ll propose what is missing.';
  if (result.includes('rejected or altered'))
    return 'Understood. I left out what you rejected and didn’t run the tests. Send any message to see it again.';
  if (result.includes('declined'))
    return 'I didn’t run the tests, so the fixes are unchecked. You can still review them, or send any message to go on.';
  if (result.includes('new message')) return lookAround();
  return 'The tests didn’t finish, so the fixes are unchecked. Send any message to try again.';
}

export function scriptedModel(request) {
  const calls = request.messages.at(-2)?.content.filter((block) => block.type === 'tool_use') ?? [];
  const results = textOf(request.messages.at(-1).content.filter((block) => block.type === 'tool_result'));
  switch (calls.at(-1)?.name) {
    case 'Read':
      return afterReading(results, request);
    case 'Edit':
      return afterEditing(calls);
    case 'Bash':
      return afterTesting(results);
    default:
      return lookAround();
  }
}
