import * as z from 'zod';
import { counted, escapedForPattern } from '../../protocol/wording';
import { QUERIES, type LanguageServices, type Place } from '../../workspace/language';
import { splitLines } from '../../workspace/lines';
import { timeLimit, unlessAborted } from '../../workspace/waiting';
import type { Workspace } from '../../workspace/workspace';
import { namedFile } from '../named-file';
import { defineTool, type PreparedCall, type RunContext, type Tool, type ToolOutcome } from '../tool';
import { findingsOutcome, problemsOutcome } from './answers';
import { renameOutcome, stagedPathOf } from './rename';
import { lineInFile } from './staged-lines';

const PATIENCE_MS = 30_000;
const WITHOUT_POSITION = ['documentSymbol', 'workspaceSymbol', 'diagnostics'];

const schema = z.object({
  operation: z.enum([...QUERIES, 'diagnostics', 'rename']),
  filePath: z.string().min(1).describe('For workspaceSymbol, any file of the language'),
  line: z.int().positive().optional().describe('From 1'),
  character: z.int().positive().optional().describe('From 1'),
  query: z
    .string()
    .min(1)
    .optional()
    .describe("The symbol's name: on the line, in place of character, or to search for"),
  newName: z.string().min(1).optional().describe('For rename'),
});
type Input = z.infer<typeof schema>;

export function lspTool(workspace: Workspace, language: LanguageServices): Tool {
  const { paths } = workspace;
  return defineTool({
    name: 'LSP',
    deferred: true,
    description:
      "Ask the editor's language services for definitions, references, types (hover), symbols, callers and " +
      'diagnostics (errors), or rename a symbol in every file. They do not see staged changes.',
    schema,
    async prepare(input): Promise<PreparedCall> {
      const { operation, filePath, line, query, newName } = input;
      const file = namedFile(workspace, filePath);
      const label = paths.label(file.real);
      const subject = [operation, query, newName && `→ ${newName}`, line ? `${label}:${line}` : label];
      const call = { subject: subject.filter(Boolean).join(' '), path: file.real, line, access: { reads: [file] } };
      const locate = (): Promise<Place> => placeOf(workspace, file.real, input);

      if (operation !== 'rename') {
        const run = async ({ signal, mayReveal }: RunContext): Promise<ToolOutcome> => {
          const place = await locate();
          if (operation === 'diagnostics') {
            const findings = await inTime(language.check([place.path], { patienceMs: PATIENCE_MS / 2 }), signal);
            return problemsOutcome(workspace, findings, place.path);
          }
          const found = await inTime(language.query(operation, place, query ?? ''), signal);
          return findingsOutcome(workspace, found, (path) => path === file.real || mayReveal(path));
        };
        return { ...call, run: async (context) => namingPending(workspace, await run(context), context) };
      }

      if (!newName) throw new Error('A rename needs newName.');
      // Only the service knows which files need permission. Its answer, or its error, is held back until then.
      const planning = locate().then((place) => inTime(language.rename(place, newName)));
      const replacements = await planning.catch(() => []);
      const touched = [...new Set(replacements.map(({ path }) => stagedPathOf(workspace, path)))];
      const edits = touched.map((path) => paths.resolve(path));
      return {
        ...call,
        access: { reads: [file], edits },
        run: async (context) =>
          namingPending(workspace, await renameOutcome(workspace, await planning, context), context),
      };
    },
  });
}

/** The model's position, which counts in the staged text, as the service knows it. */
async function placeOf(
  workspace: Workspace,
  path: string,
  { operation, line, character, query }: Input,
): Promise<Place> {
  const { staged, files, paths } = workspace;
  const label = paths.label(path);
  const source = staged.affecting(path)?.movedFrom ?? path;
  const text = (await staged.read(path))?.text;
  if (text === undefined) throw new Error(`${label} does not exist. Find the file with Glob.`);
  if (!(await files.read(source))) throw new Error(`${label} is only staged, so no service sees it yet. Use Grep.`);
  if (operation === 'workspaceSymbol' && !query) throw new Error('workspaceSymbol needs a query.');
  if (WITHOUT_POSITION.includes(operation)) return { path: source, line: 1, character: 1 };
  if (!line || !(character ?? query)) throw new Error(`${operation} needs line, and query or character.`);
  const lines = splitLines(text);
  if (line > lines.length) throw new Error(`${label} has only ${counted(lines.length, 'line')}.`);
  const inFile = await lineInFile(workspace, path, line);
  if (inFile.changed) throw new Error(`${label}:${line} is part of a staged change. Use another place of the symbol.`);
  return { path: source, line: inFile.line, character: character ?? columnOf(query!, lines[line - 1]!) };
}

function columnOf(name: string, line: string): number {
  const index = line.search(new RegExp(`(?<![\\p{L}\\d_$])${escapedForPattern(name)}(?![\\p{L}\\d_$])`, 'u'));
  if (index < 0) throw new Error(`${name} is not on that line.`);
  return index + 1;
}

async function inTime<Result>(work: Promise<Result>, stop?: AbortSignal): Promise<Result> {
  const result = await unlessAborted(work, timeLimit(PATIENCE_MS, stop));
  if (!result) throw new Error('The language service did not answer in time. Use Grep.');
  return result;
}

function namingPending({ staged, paths }: Workspace, outcome: ToolOutcome, { mayReveal }: RunContext): ToolOutcome {
  const pending = staged.all().filter(({ path }) => mayReveal(path));
  if (pending.length === 0 || typeof outcome.content !== 'string') return outcome;
  const names = pending.map(({ path }) => paths.label(path)).join(', ');
  return { ...outcome, content: `${outcome.content}\n[The service saw these without your staged changes: ${names}]` };
}
