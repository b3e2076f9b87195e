import { decide } from '../../src/agent/permissions/decide';
import { EMPTY_SURVEY } from '../../src/agent/permissions/policy';
import { Agent } from '../../src/compose';
import { NO_EDITOR } from '../../src/workspace/editor';
import { makeScratch } from '../../test/support/scratch';

const WARM_UP = 500;
const SAMPLES = 2000;

/** Each sample names a new file, so that no matcher can answer from its cache. */
const CALLS = {
  Read: (index) => ({ file_path: `src/app/file-${index}.ts` }),
  Edit: (index) => ({ file_path: `src/app/file-${index}.ts`, old_string: 'a', new_string: 'b' }),
  Bash: (index) => ({ command: `npm test -- ${index} 2>&1 | tail -20 && cat src/file-${index}.ts > out.txt` }),
};

function settingsOf(name) {
  const rules = (count, rule) => Array.from({ length: count }, (_, index) => rule(`${name}${index}`));
  return {
    permissions: {
      allow: [...rules(60, (each) => `Bash(${each} run *)`), ...rules(10, (each) => `Edit(${each}/**)`)],
      ask: rules(10, (each) => `Bash(${each} push *)`),
      deny: [...rules(10, (each) => `Bash(${each} drop *)`), ...rules(10, (each) => `Read(**/*.${each})`)],
    },
  };
}

/** Microseconds, as "median / 99th percentile". */
export async function measureDecisions() {
  const scratch = makeScratch({
    files: { '.claude/settings.json': settingsOf('project'), '.claude/settings.local.json': settingsOf('local') },
    homeFiles: { '.claude/settings.json': settingsOf('user') },
  });
  const host = { roots: [scratch.root], env: scratch.env, managedFolder: scratch.at('../managed') };
  const conversation = await new Agent({ ...host, interactive: false, trusted: () => true, editor: NO_EDITOR }).open();
  const { permissions, toolbox, view } = conversation;
  await permissions.trustFolder(view.status.untrusted.map((item) => item.fingerprint));
  const results = {};
  for (const [tool, inputOf] of Object.entries(CALLS)) {
    const times = { 'parse and resolve': [], 'check settings': [], decide: [], 'all three': [] };
    for (let index = -WARM_UP; index < SAMPLES; index++) {
      const input = inputOf(index);
      const start = performance.now();
      const { access } = await toolbox.prepare(tool, input);
      const prepared = performance.now();
      const policy = await permissions.policy();
      const checked = performance.now();
      decide({ tool, input, access, survey: EMPTY_SURVEY }, policy);
      const end = performance.now();
      const spans = [prepared - start, checked - prepared, end - checked, end - start];
      if (index >= 0) Object.values(times).forEach((list, column) => list.push(spans[column]));
    }
    results[tool] = Object.fromEntries(Object.entries(times).map(([name, list]) => [name, summary(list)]));
  }
  await conversation.close();
  scratch.remove();
  return results;
}

function summary(milliseconds) {
  milliseconds.sort((first, second) => first - second);
  return [0.5, 0.99].map((share) => Math.round(milliseconds[SAMPLES * share] * 1000)).join(' / ');
}
