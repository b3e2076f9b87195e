import fs from 'node:fs';
import { titleFrom } from '../protocol/wording';
import { parseEntry, parseHeader } from './log';

/**
 * The one exception to a log's only growing: wipes a message that was never sent from the lines that queued it, and
 * from the title. Those in `waiting` stay. It writes in place, since other windows may hold the file open.
 */
export function eraseUnsent(logFile: string, text: string, waiting: string[]): void {
  const descriptor = fs.openSync(logFile, 'r+');
  try {
    const bytes = fs.readFileSync(descriptor);
    for (let start = 0, end = bytes.indexOf('\n'); end >= 0; start = end + 1, end = bytes.indexOf('\n', start)) {
      const wiped = withoutText(bytes.toString('utf8', start, end), text, waiting);
      if (!wiped) continue;
      const line = Buffer.alloc(end - start, ' ');
      line.write(JSON.stringify(wiped));
      fs.writeSync(descriptor, line, 0, line.length, start);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function withoutText(line: string, text: string, waiting: string[]): object | undefined {
  if (!/"type":"(header|queued)"/.test(line)) return undefined;
  const header = parseHeader(line);
  if (header) return header.title === titleFrom(text) ? { ...header, title: '' } : undefined;
  const entry = parseEntry(line);
  if (entry?.type !== 'queued' || entry.message.text !== text || waiting.includes(entry.id)) return undefined;
  // A later message may rely on an image that is written here.
  const attachments = entry.message.attachments.filter(({ kind }) => kind === 'image');
  return { ...entry, message: { text: '', attachments, chips: [] } };
}
