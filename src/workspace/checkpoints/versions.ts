import type { Touch, Version } from '../../store/checkpoints';

export const FILE_MODE = 0o100000;
export const LINK_MODE = 0o120000;
const RUN_BIT = 0o100;

export function versionOf(mode: number, id: string): string {
  return `${mode.toString(8)}:${id}`;
}

export function idOf(version: string): string {
  return version.slice(version.indexOf(':') + 1);
}

export function modeOf(version: string): number {
  return Number.parseInt(version, 8);
}

export function isLink(version: Version): boolean {
  return version !== null && modeOf(version) === LINK_MODE;
}

export function canRun(version: Version): boolean {
  return version !== null && (modeOf(version) & RUN_BIT) !== 0;
}

/** Of the permissions only the run bit counts, since a scan sees no others. */
export function isSame(first: Version, second: Version): boolean {
  if (first === null || second === null) return first === second;
  return idOf(first) === idOf(second) && isLink(first) === isLink(second) && canRun(first) === canRun(second);
}

/** By path, the touches in order. Two become one where nobody else changed the file between them. */
export function stepsByPath(touches: Touch[]): Map<string, Touch[]> {
  const byPath = new Map<string, Touch[]>();
  for (const touch of touches) {
    const steps = byPath.get(touch.path) ?? [];
    const last = steps.at(-1);
    const step = last && isSame(last.after, touch.before) ? { ...steps.pop()!, after: touch.after } : touch;
    if (!isSame(step.before, step.after)) steps.push(step);
    if (steps.length > 0) byPath.set(touch.path, steps);
    else byPath.delete(touch.path);
  }
  return byPath;
}
