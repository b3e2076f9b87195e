import { onWrite } from '../../workspace/checkpoints/other-writers';
import type { Editor } from '../../workspace/editor';
import { askGit, repositoryOf, repositoryStamp } from '../../workspace/git';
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
  private ahead?: { at: number; stamp: string; answers: Promise<GitAnswer[]> };
  private isAskingAhead = false;

  constructor(private readonly places: Pick<ContextPlaces, 'paths' | 'env' | 'trusted'> & { editor: Editor }) {}

  /** While a message is being written. */
  askAhead(): void {
    if (this.isAskingAhead || Date.now() - (this.ahead?.at ?? 0) < FRESH_MS / 2) return;
    const stamp = this.stamp();
    this.isAskingAhead = true;
    this.ahead = { at: Date.now(), stamp, answers: this.ask().finally(() => (this.isAskingAhead = false)) };
    this.ahead.answers.catch(() => {});
    const stopListening = onWrite(this.places.editor, () => (this.ahead = undefined));
    setTimeout(stopListening, FRESH_MS).unref();
  }

  /** An answer that was asked for ahead serves once, and not if anything is known to have changed since. */
  take(actedAt: number): Promise<GitAnswer[]> {
    const { ahead } = this;
    this.ahead = undefined;
    const holds = ahead && ahead.at > Math.max(actedAt, Date.now() - FRESH_MS) && ahead.stamp === this.stamp();
    return holds ? ahead.answers : this.ask();
  }

  private ask(): Promise<GitAnswer[]> {
    const { env } = this.places;
    const answers = this.repositories().map(async ({ root, top }) => {
      const [status, log] = await Promise.all([askGit(root, STATUS, env), askGit(root, LOG, env)]);
      return { root, top, status, log };
    });
    return Promise.all(answers);
  }

  private stamp(): string {
    return this.repositories()
      .map(({ root, top }) => root + repositoryStamp(top))
      .join();
  }

  /** A repository's configuration can make git run programs, so in Restricted Mode git is not asked. */
  private repositories(): Pick<GitAnswer, 'root' | 'top'>[] {
    const { paths, trusted } = this.places;
    const roots = trusted() && paths.roots.length > 0 ? paths.searchRoots : [];
    return roots.flatMap((root) => {
      const top = repositoryOf(root);
      return top ? { root, top } : [];
    });
  }
}
