import path from 'node:path';
import * as z from 'zod';
import { counted } from '../protocol/wording';
import { filterWithPauses } from '../store/breathe';
import { statOf } from '../workspace/disk';
import type { Workspace } from '../workspace/workspace';
import { globTest, listedName, splitPattern } from './file-patterns';
import { namedFile } from './named-file';
import { defineTool, type Tool } from './tool';

const MAX_PATHS = 100;
/** Asking more files than this for their age costs more than the order is worth. */
const MAX_SORTED_BY_AGE = 5000;

export function globTool(workspace: Workspace): Tool {
  const { paths, search } = workspace;
  return defineTool({
    name: 'Glob',
    description: 'Find files by a pattern such as "src/**/*.ts", newest first.',
    readOnly: true,
    schema: z.object({ pattern: z.string().min(1), path: z.string().optional().describe('Folder to search') }),
    prepare(input) {
      // The fixed start of a pattern may lead anywhere, so it counts as part of the folder.
      const { start, glob } = splitPattern(input.pattern);
      const standsAlone = path.isAbsolute(start) || /^(~|\.\.)\//.test(start);
      const searched = input.path || standsAlone ? [namedFile(workspace, input.path || '.').named] : paths.searchRoots;
      const folders = searched.map((folder) => namedFile(workspace, start || '.', folder));
      const fits = globTest(glob);
      const depth = glob.includes('**') ? [] : [`--max-depth=${glob.split('/').length}`];
      return {
        subject: input.path ? `${input.pattern} in ${paths.label(searched[0]!)}` : input.pattern,
        access: { reads: folders },
        async run({ signal, mayReveal }) {
          if (input.path && !search.exists(namedFile(workspace, input.path).real)) {
            throw new Error(`${input.path} does not exist. Leave path out to search the whole workspace.`);
          }
          const existing = folders.filter(({ real }) => search.exists(real));
          let cutShort = false;
          const find = async (args: string[]): Promise<string[]> => {
            const lists = existing.map(async ({ real }) => {
              const result = await search.run(['--files', ...depth, ...args], real, { namesOnly: true, signal });
              cutShort ||= result.cutShort;
              const files = result.lines.map((line) => line.path);
              return filterWithPauses(files, (file) => fits(real, file) && mayReveal(file));
            });
            return (await Promise.all(lists)).flat();
          };
          const tracked = await find([]);
          const found = tracked.length > 0 ? tracked : await find(['--no-ignore']);
          const rows = newestFirst(found)
            .slice(0, MAX_PATHS)
            .map((file) => listedName(paths, file));
          if (found.length > MAX_PATHS) rows.push(`[${found.length - MAX_PATHS} more. Narrow the pattern.]`);
          if (cutShort) rows.push('[The search stopped early. Give a path.]');
          return { content: rows.join('\n') || 'No file matches.', brief: counted(found.length, 'file') };
        },
      };
    },
  });
}

function newestFirst(files: string[]): string[] {
  if (files.length > MAX_SORTED_BY_AGE) return files.sort();
  // A file that is not on disk is staged, and so the newest of all.
  const aged = files.sort().map((file) => ({ file, time: statOf(file)?.mtimeMs ?? Number.MAX_VALUE }));
  return aged.sort((first, second) => second.time - first.time).map(({ file }) => file);
}
