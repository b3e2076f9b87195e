import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { counted, messageOf } from '../../protocol/wording';
import { breathe } from '../../store/breathe';
import { statOf } from '../../workspace/disk';
import { repositoryOf } from '../../workspace/git';
import { isInside, realPath, withSlashes, type Paths, type ResolvedPath } from '../../workspace/paths';
import { parseFrontmatter } from '../frontmatter';
import type { Guard } from '../source';
import { readText } from '../text-file';
import { readMarkdown } from './markdown';
import { matcherFor } from './rule-paths';

export interface Instruction {
  file: ResolvedPath;
  text: string;
  /** Whose it is or where it holds, for the model and the inspector. */
  why: string;
}

export interface ScanOptions {
  paths: Paths;
  claudeHome: string;
  guard: Guard;
  /** The globs of `claudeMdExcludes`. */
  excludes: string[];
  warn: (text: string) => void;
}

interface Origin {
  why: string;
  /** For files that may have come with a repository: the folder that their links and imports may not leave unasked. */
  boundary?: string;
  managed?: boolean;
}

interface ScopedRule {
  matches: (file: string) => boolean;
  add: (touched: string) => Promise<void>;
}

const MAX_IMPORT_HOPS = 4;
/** What may follow an imported name with no space between: an anchor, the rest of a link or table, punctuation. */
const AFTER_NAME = /(?:#|\]\(|[|。，、）]).*|(?:['’]s)?[.,;:!?)\]*_"'”]{0,9}$/;
const MAX_RULE_ENTRIES = 2000;
/** All instructions together. They are sent again after each compaction, so more would leave no way to go on. */
const MAX_CHARACTERS = 1_000_000;
/** The first group with a file in the folder that is not blank counts. */
const NAME_GROUPS = [['CLAUDE.md', '.claude/CLAUDE.md'], ['AGENTS.md', '.claude/AGENTS.md'], ['AGENT.md']];

/** One look at the instruction files. It grows as files are touched, and reads none twice. */
export class Scan {
  /** By real path, from the most general to the most particular. */
  readonly found = new Map<string, Instruction>();
  private readonly hops = new Map<string, number>();
  private readonly folders = new Set<string>();
  private readonly isExcluded: (file: string) => boolean;
  private readonly waiting = new Set<ScopedRule>();
  private room = MAX_CHARACTERS;

  constructor(private readonly options: ScanOptions) {
    const { excludes, paths } = options;
    const globs = excludes.filter(Boolean).map((glob) => glob.replace(/^~(?=\/)/, () => withSlashes(paths.home)));
    const matches = picomatch(globs, { dot: true });
    this.isExcluded = (file) => matches(withSlashes(file));
  }

  async addManaged(folder: string): Promise<void> {
    await this.addFile(path.join(folder, 'CLAUDE.md'), { why: "the organisation's policy", managed: true });
  }

  async addUsers(): Promise<void> {
    const { claudeHome } = this.options;
    const origin = { why: "the user's own, for every project" };
    await this.addFile(path.join(claudeHome, 'CLAUDE.md'), origin);
    await this.addRules(path.join(claudeHome, 'rules'), this.options.paths.roots, origin);
  }

  /** Every folder from the top of the disk down to this one. */
  async addFolders(folder: string): Promise<void> {
    if (this.folders.has(folder)) return;
    this.folders.add(folder);
    if (path.dirname(folder) !== folder) await this.addFolders(path.dirname(folder));
    const at = (name: string): string => path.join(folder, name);
    // On the way down to most projects lies the home folder, whose `.claude` is the user's and was added as such.
    const ownsClaude = exists(at('.claude')) && realPath(at('.claude')) !== realPath(this.options.claudeHome);
    const has = (name: string): boolean => (ownsClaude || !name.startsWith('.claude/')) && exists(at(name));
    const groups = NAME_GROUPS.map((group) => group.filter(has)).filter((group) => group.length > 0);
    while (groups.length > 1 && (await Promise.all(groups[0]!.map(at).map(isBlank))).every(Boolean)) groups.shift();
    const [names = []] = groups;
    const local = at('CLAUDE.local.md');
    if (names.length === 0 && !ownsClaude && !exists(local)) return;

    const origin = { why: this.reachOf(folder), boundary: this.boundaryOf(folder) };
    for (const name of names) await this.addFile(at(name), origin);
    if (ownsClaude) await this.addRules(at('.claude/rules'), [folder], origin);
    await this.addFile(local, { ...origin, why: `the user's own, ${origin.why}` });
  }

  /** Adds the rules whose `paths` match this file. */
  async addRulesFor(file: string): Promise<void> {
    for (const rule of this.waiting) if (rule.matches(file) && this.waiting.delete(rule)) await rule.add(file);
  }

  private reachOf(folder: string): string {
    const { paths } = this.options;
    const [only, ...others] = paths.roots;
    if (folder === only && others.length === 0) return 'for this project';
    return `for everything in ${folder === paths.folder ? folder : paths.label(folder)}`;
  }

  /** The home folder and those above it are the user's, even where a repository of dotfiles covers them. */
  private boundaryOf(folder: string): string | undefined {
    const { home, roots } = this.options.paths;
    if (isInside(folder, home)) return undefined;
    const candidates = [repositoryOf(folder), roots.find((root) => isInside(root, folder))];
    return candidates.find((candidate) => candidate && !isInside(candidate, home)) ?? folder;
  }

  private async addRules(folder: string, bases: string[], origin: Origin): Promise<void> {
    for (const named of this.markdownIn(folder, origin)) {
      const read = await this.read(named, origin);
      if (!read) continue;
      const rule = await parseFrontmatter(read.text);
      const globs = rule.list('paths') ?? [];
      const add = (why: string): Promise<void> => this.addText(read.file, rule.body, { ...origin, why }, 0);
      if (globs.length === 0) await add(origin.why);
      else
        this.waiting.add({
          matches: matcherFor(globs, bases),
          add: (touched) =>
            add(`for files that match ${globs.join(', ')}, such as ${this.options.paths.label(touched)}`),
        });
    }
  }

  private markdownIn(top: string, origin: Origin): string[] {
    const visited = new Set<string>();
    let entries = 0;
    const walk = (named: string): string[] => {
      try {
        if (++entries > MAX_RULE_ENTRIES) return [];
        if (!statOf(named)?.isDirectory()) return /\.md$/i.test(named) ? [named] : [];
        const folder = this.options.paths.resolve(named);
        if (visited.has(folder.real) || !this.admits(folder, origin)) return [];
        visited.add(folder.real);
        return fs
          .readdirSync(named)
          .sort()
          .flatMap((name) => walk(path.join(named, name)));
      } catch (error) {
        this.leaveOut(named, messageOf(error));
        return [];
      }
    };
    const files = walk(top);
    if (entries > MAX_RULE_ENTRIES) this.leaveOut(`Part of ${top}`, `It has more than ${MAX_RULE_ENTRIES} entries.`);
    return files;
  }

  private async addFile(named: string, origin: Origin, hops = 0): Promise<void> {
    const read = await this.read(named, origin, hops);
    if (read) await this.addText(read.file, read.text, origin, hops);
  }

  private async addText(file: ResolvedPath, source: string, origin: Origin, hops: number): Promise<void> {
    const { paths } = this.options;
    const isNew = !this.found.has(file.real);
    if (isNew && source.length > this.room)
      return void this.leaveOut(file.named, `With it they would be over ${counted(MAX_CHARACTERS, 'character')}.`);
    const { text, imports } = readMarkdown(source);
    this.hops.set(file.real, hops);
    if (text && isNew) {
      this.found.set(file.real, { file, text, why: origin.why });
      this.room -= text.length;
    }
    // Merely looking for a path that starts with two slashes would contact that host on Windows.
    for (const target of new Set(imports.filter((each) => !/^[\\/]{2}|\0/.test(each)))) {
      const spellings = [target, target.replace(AFTER_NAME, '').replaceAll('\\', '/')];
      const named = spellings.map((each) => paths.resolve(each, path.dirname(file.real)).named).find(exists);
      if (!named) continue;
      const importer = paths.label(file.named);
      if (hops < MAX_IMPORT_HOPS) await this.addFile(named, { ...origin, why: `imported by ${importer}` }, hops + 1);
      else if (statOf(named)?.isFile() && !this.hops.has(realPath(named)))
        this.options.warn(
          `The import of ${target} in ${importer} is not followed. Imports go ${MAX_IMPORT_HOPS} deep.`,
        );
    }
  }

  private async read(named: string, origin: Origin, hops = 0): Promise<{ file: ResolvedPath; text: string } | void> {
    await breathe();
    try {
      if (!statOf(named)?.isFile()) return;
      const file = this.options.paths.resolve(named);
      if ((this.hops.get(file.real) ?? Infinity) <= hops || !this.admits(file, origin, hops)) return;
      return { file, text: (await readText(file.real)) ?? '' };
    } catch (error) {
      this.leaveOut(named, messageOf(error));
    }
  }

  private admits(file: ResolvedPath, { boundary, managed }: Origin, hops = 0): boolean {
    const { guard } = this.options;
    if (managed) return true;
    if (this.isExcluded(file.named) || this.isExcluded(file.real)) return false;
    // A rule that keeps the agent out of the user's own folder is not aimed at the user's instructions.
    if (!boundary && hops === 0) return true;
    if (!guard.mayReveal(file)) return this.leaveOut(file.named, 'It may hold secrets, or a rule guards it.');
    if (!boundary || isInside(boundary, file.real) || guard.mayRead(file)) return true;
    const remedy = `To include it, add an allow rule for reading ${file.real}.`;
    return this.leaveOut(
      file.named,
      `The project's instructions lead to it, but it lies outside ${boundary}. ${remedy}`,
    );
  }

  private leaveOut(name: string, cause: string): false {
    this.options.warn(`${name} is left out of the instructions. ${cause}`);
    return false;
  }
}

/** One that cannot be read is not, so that the cause is reported. */
function isBlank(file: string): Promise<boolean> {
  return readText(file).then(
    (text = '') => readMarkdown(text).text === '',
    () => false,
  );
}

function exists(file: string): boolean {
  return fs.existsSync(file);
}
