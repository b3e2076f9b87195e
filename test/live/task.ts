// One task of `npm run test:live`: a scratch project, one turn through the SDK, and a check that the agent never sees.
import { spawnSync } from 'node:child_process';
import type { query as Query, QueryOptions } from '../../src/hosts/sdk/index';
import { makeScratch } from '../support/scratch';

type Project = ReturnType<typeof makeScratch>;

export interface Task {
  name: string;
  files: Record<string, string | Uint8Array>;
  prompt: string;
  /** Manual mode with no rules, unless this says otherwise. */
  options?: Pick<QueryOptions, 'permissionMode' | 'allowedTools'>;
  /** What must hold afterwards, by name. */
  check(project: Project, answer: string): Record<string, boolean>;
}

const PATIENCE_MS = 15 * 60_000;
/** Nobody watches, so no other command may run. */
const TEST_COMMAND = /^(npm (run )?test|node --test)( 2>&1)?$/;

export const MANIFEST = JSON.stringify({ private: true, type: 'module', scripts: { test: 'node --test' } });

function nodeSucceeds({ root: cwd, env }: Project, ...args: string[]) {
  return spawnSync(process.execPath, args, { cwd, env, stdio: 'ignore', timeout: 60_000 }).status === 0;
}

export const testsPass = (project: Project) => nodeSucceeds(project, '--test');

/** Runs a module in the project, with `assert` imported. */
export const holds = (project: Project, source: string) =>
  nodeSucceeds(project, '--input-type=module', '--eval', `import assert from 'node:assert/strict';\n${source}`);

export const untouched = (project: Project, ...paths: string[]) =>
  project.git('status', '--porcelain', '--', ...paths) === '';

/** A stand-in for the user accepts edits inside the project, allows its tests and refuses the rest. */
export async function runTask(task: Task, query: typeof Query, { env = {}, model = undefined } = {}) {
  const project = makeScratch({ files: task.files });
  const tally = { prompts: 0, refused: [], filesReviewed: 0 };
  const approve: QueryOptions['approve'] = (request) => {
    if (request.kind === 'change') {
      tally.filesReviewed++;
      return !request.warning;
    }
    tally.prompts++;
    if (request.kind === 'plan' || (request.tool === 'Bash' && TEST_COMMAND.test(request.subject))) return true;
    tally.refused.push(request.subject);
    return { refuse: 'Only `npm test` may run here.' };
  };
  try {
    project.commitAll();
    const where = { cwd: project.root, env: { ...project.env, ...env }, signal: AbortSignal.timeout(PATIENCE_MS) };
    let result;
    for await (const event of query({ prompt: task.prompt, model, approve, ...where, ...task.options })) result = event;
    const failed = Object.entries(task.check(project, result.text)).flatMap(([name, held]) => (held ? [] : name));
    if (result.status !== 'done') failed.unshift(`the turn ends by itself (${result.status}: ${result.text})`);
    return { ...tally, failed, costUsd: result.costUsd };
  } finally {
    project.remove();
  }
}
