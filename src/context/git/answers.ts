import { askGit, repositoryOf } from '../../workspace/git';
import type { ContextPlaces } from '../sources';

const STATUS = ['status', '--porcelain', '--branch', '--no-renames', '--ignore-submodules=dirty', '-z', '--', '.'];
const LOG = [
  'log',
  '-5',
  '--format=%x01%h %s',
  '--name-only',
  '--no-renames',
  '--no-show-signature',
  '--no-color',
  '-z',
];
/** An answer from before the message counts for this long, and is renewed after half of it while typing goes on. */
const FRESH_MS = 3000;

export interface GitAnswer {
  root: string;
  top: string;
  status?: string;
  log?: string;
}

/** What git says of each root. Starting it takes longer than all else before a request, so it can be asked ahead. */
export class GitAnswers {
  private ahead?: { at: number; answers: Promise<GitAnswer[]> };
  private isAskingAhead = false;

  constructor(private readonly places: Pick<ContextPlaces, 'paths' | 'env' | 'trusted'>) {}

  /** While a message is being written. */
  askAhead(): void {
    if (this.isAskingAhead || Date.now() - (this.ahead?.at ?? 0) < FRESH_MS / 2) return;
    this.isAskingAhead = true;
    this.ahead = { at: Date.now(), answers: this.ask().finally(() => (this.isAskingAhead = false)) };
    this.ahead.answers.catch(() => {});
  }

  /** An answer that was asked for ahead serves once, and not if Redline has changed anything since. */
  take(actedAt: number): Promise<GitAnswer[]> {
    const { ahead } = this;
    this.ahead = undefined;
    return ahead && ahead.at > Math.max(actedAt, Date.now() - FRESH_MS) ? ahead.answers : this.ask();
  }

  /** A repository's configuration can make git run programs, so in Restricted Mode git is not asked. */
  private async ask(): Promise<GitAnswer[]> {
    const { paths, env, trusted } = this.places;
    const roots = trusted() && paths.roots.length > 0 ? paths.searchRoots : [];
    const answers = roots.map(async (root) => {
      const top = repositoryOf(root);
      if (!top) return [];
      const [status, log] = await Promise.all([askGit(root, STATUS, env), askGit(root, LOG, env)]);
      return { root, top, status, log };
    });
    return (await Promise.all(answers)).flat();
  }
}
