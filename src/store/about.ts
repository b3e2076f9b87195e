import * as z from 'zod';
import { readRecord, writeRecord } from './record';

const aboutSchema = z.object({ title: z.string(), folder: z.string(), mark: z.string() }).partial();
type About = z.infer<typeof aboutSchema>;

/** What has changed of a log's header. It lies beside the log, so a list need not read the log, nor a rename lock it. */
export function readAbout(logFile: string): About | undefined {
  return readRecord(`${logFile}.about`, aboutSchema);
}

export function updateAbout(logFile: string, patch: About): void {
  writeRecord(`${logFile}.about`, { ...readAbout(logFile), ...patch });
}
