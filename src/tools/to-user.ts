// Small tools that put something before the user. Nothing leaves the machine.
import path from 'node:path';
import * as z from 'zod';
import { shortened } from '../protocol/wording';
import { statOf } from '../workspace/disk';
import type { Workspace } from '../workspace/workspace';
import { namedFile } from './named-file';
import { defineTool, type Tool } from './tool';

const MAX_ARTIFACT_CHARACTERS = 1_000_000;
const ARTIFACT_FORMATS: Record<string, 'html' | 'markdown'> = {
  '.html': 'html',
  '.htm': 'html',
  '.md': 'markdown',
  '.markdown': 'markdown',
};

export function pushNotificationTool(announce: (message: string) => void): Tool {
  return defineTool({
    name: 'PushNotification',
    deferred: true,
    description:
      'Notify a user who may have looked away, with one short line. Only for what they would want to know now.',
    schema: z.object({ message: z.string().trim().min(1), status: z.string().optional() }),
    prepare: ({ message }) => ({
      subject: message,
      access: {},
      run() {
        announce(shortened(message, 300));
        return Promise.resolve({ content: 'The user is notified.', shown: '' });
      },
    }),
  });
}

export function sendUserFileTool(workspace: Workspace): Tool {
  const { paths, staged } = workspace;
  return defineTool({
    name: 'SendUserFile',
    deferred: true,
    readOnly: true,
    description: 'Hand the user files, such as a report that you made, as a card that opens them.',
    schema: z.object({ files: z.array(z.string().min(1)).min(1).max(50), caption: z.string().optional() }),
    prepare({ files: given, caption }) {
      const reads = given.map((file) => namedFile(workspace, file));
      const files = reads.map(({ real }) => ({ path: real, label: paths.label(real) }));
      return {
        subject: files.map((file) => file.label).join(', '),
        access: { reads },
        run() {
          const missing = files.find((file) => !staged.affecting(file.path) && !statOf(file.path)?.isFile());
          if (missing) throw new Error(`${missing.label} is not a file.`);
          return Promise.resolve({ content: 'The user has the files.', card: { kind: 'files', files, caption } });
        },
      };
    },
  });
}

export function artifactTool(workspace: Workspace): Tool {
  const { paths, staged } = workspace;
  return defineTool({
    name: 'Artifact',
    deferred: true,
    readOnly: true,
    description:
      'Offer the user a local preview of an HTML or Markdown file. It is not published, and can load nothing, so put styles, scripts and images inside it.',
    schema: z.object({ file_path: z.string().min(1), title: z.string().optional() }),
    prepare({ file_path, title }) {
      const file = namedFile(workspace, file_path);
      const label = paths.label(file.real);
      const format = ARTIFACT_FORMATS[path.extname(file.real).toLowerCase()];
      if (!format) throw new Error('Only an .html or .md file can be previewed.');
      return {
        subject: label,
        path: file.real,
        access: { reads: [file] },
        async run() {
          const text = (await staged.read(file.real))?.text;
          if (text === undefined) throw new Error(`${label} does not exist. Write it first.`);
          if (text.length > MAX_ARTIFACT_CHARACTERS) throw new Error('A preview holds at most a million characters.');
          return {
            content: 'The user has the preview.',
            card: { kind: 'artifact', title: title || label, format, text },
          };
        },
      };
    },
  });
}

export function endConversationTool(end: () => void): Tool {
  return defineTool({
    name: 'EndConversation',
    deferred: true,
    description:
      'Close this conversation for good. Only when the user asks for that, or keeps up abuse after a warning.',
    schema: z.object({ reason: z.string().optional() }),
    prepare: ({ reason = '' }) => ({
      subject: reason,
      access: {},
      run() {
        end();
        return Promise.resolve({ content: 'The conversation is closed.' });
      },
    }),
  });
}
