export function figure(count: number): string {
  // The first `toLocaleString` of a process takes 10 ms, which most counts do not need.
  return Number.isInteger(count) && Math.abs(count) < 1000 ? String(count) : count.toLocaleString('en-US');
}

export function dollars(usd: number): string {
  return usd > 0 && usd < 0.01 ? '<$0.01' : `$${usd.toFixed(2)}`;
}

/** Rounded down, so that 100% means all. */
export function share(part: number, whole: number): string {
  return `${Math.floor((100 * part) / (whole || 1))}%`;
}
