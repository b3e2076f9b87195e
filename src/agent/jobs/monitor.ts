import { stripVTControlCharacters } from 'node:util';
import { tagged } from '../../context/tags';
import { counted, shortened } from '../../protocol/wording';
import type { Job } from '../../workspace/job';
import type { Background } from '../background';

/** Lines that come together go together. */
const GATHER_MS = 200;
const PAUSE_MS = 5000;
const MAX_BATCHES = 50;
const MAX_LINES = 20;
const MAX_LINE_CHARACTERS = 500;

/** Passes a job's lines on to the model, a few at a time. What is unsent at its end is in the report of that. */
export function monitor(job: Job, background: Background): void {
  let lines: string[] = [];
  let partial = '';
  let dropped = 0;
  let batches = 0;
  let quietUntil = 0;
  let timer: NodeJS.Timeout | undefined;
  const send = (): void => {
    if (!job.isRunning || job.stoppedBecause) return;
    const gap = dropped > 0 ? `[${counted(dropped, 'earlier line')} left out; TaskOutput has them]\n` : '';
    const text = tagged('monitor-output', stripVTControlCharacters(gap + lines.join('\n')).toWellFormed(), {
      id: job.id,
    });
    background.tell({ text, notice: `${job.label}: ${shortened(stripVTControlCharacters(lines.at(-1)!), 200)}` });
    [lines, dropped, timer, quietUntil] = [[], 0, undefined, Date.now() + PAUSE_MS];
    if (++batches >= MAX_BATCHES) job.stop(`stopped after ${MAX_BATCHES} reports`);
  };
  job.onOutput = (text) => {
    const pieces = (partial + text).split(/\r?\n/).map((line) => line.slice(0, MAX_LINE_CHARACTERS));
    partial = pieces.pop()!;
    const all = [...lines, ...pieces.filter((line) => line.trim())];
    lines = all.slice(-MAX_LINES);
    dropped += all.length - lines.length;
    if (lines.length > 0) timer ??= setTimeout(send, Math.max(GATHER_MS, quietUntil - Date.now())).unref();
  };
}
