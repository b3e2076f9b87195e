import path from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { counted } from '../protocol/wording';
import { statOf } from '../workspace/disk';
import { withSlashes } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { defineTool, type Tool } from './tool';

const MAX_PATHS = 100;
/** Asking more files than this for their age costs more than the order is worth. */
const MAX_SORTED_BY_AGE = 5000;

export function globTool({ paths, search }: Workspace): Tool {
  return defineTool({
    name: 'Glob',
    description: 'Find files by a pattern such as "src/**/*.ts", newest first.',
    readOnly: true,
    schema: z.object({ pattern: z.string().min(1), path: z.string().optional().describe('Folder to search') }),
    prepare(input) {
      // The fixed start of a pattern may lead anywhere, so it counts as part of the folder.
      const { base, glob } = picomatch.scan(input.pattern, { unescape: true });
      const [start, pattern] = glob ? [base, glob] : [path.dirname(base), path.basename(base)];
      const searched = input.path || start !== '' ? [paths.resolve(input.path ?? '.').named] : paths.searchRoots;
      const folders = searched.map((folder) => paths.resolve(start || '.', folder));
      const isMatch = picomatch(pattern, { dot: true, basename: !input.pattern.includes('/') });
      return {
        subject: input.path ? `${input.pattern} in ${paths.label(searched[0]!)}` : input.pattern,
        access: { reads: folders },
        async run({ signal, mayReveal }) {
          const find = async (args: string[]): Promise<string[]> => {
            const lists = folders.map(async ({ real }) => {
              const { lines } = await search.run(['--files', ...args], real, { namesOnly: true, signal });
              return lines.map((line) => line.path).filter((file) => isMatch(withSlashes(file.slice(real.length + 1))));
            });
            return (await Promise.all(lists)).flat().filter(mayReveal);
          };
          const tracked = await find([]);
          const found = tracked.length > 0 ? tracked : await find(['--no-ignore']);
          const rows = newestFirst(found)
            .slice(0, MAX_PATHS)
            .map((file) => paths.label(file));
          if (found.length > MAX_PATHS) rows.push(`[${found.length - MAX_PATHS} more. Narrow the pattern.]`);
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
