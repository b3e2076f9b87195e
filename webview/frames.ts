const due = new Set<() => void>();
let nextFrame = 0;

/** For drawing that falls due in many places at once, and would together hold up a key press. Gives a way to cancel. */
export function inOwnFrame(draw: () => void): () => void {
  due.add(draw);
  if (!nextFrame) drawNext();
  return () => void due.delete(draw);
}

function drawNext(): void {
  const [draw] = due;
  nextFrame = draw ? requestAnimationFrame(drawNext) : 0;
  due.delete(draw!);
  draw?.();
}
