import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

/** The height of a line of code, as in code.css. */
const LINE_PIXELS = 18;

/** The places that have come near. Filling them all at once would hold up a key press, so each gets a frame. */
const due = new Set<() => void>();
let nextFrame = 0;

function fillNext(): void {
  const [fill] = due;
  nextFrame = fill ? requestAnimationFrame(fillNext) : 0;
  due.delete(fill!);
  fill?.();
}

interface LazyProps {
  /** About how tall the content will be. */
  lines: number;
  eager?: boolean;
  children: () => ComponentChildren;
}

/** Holds a place in the transcript, and fills it when the reader comes near. */
export function Lazy({ lines, eager, children }: LazyProps): JSX.Element {
  const [shown, setShown] = useState(eager);
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (eager) setShown(true);
    if (!place.current) return;
    const fill = (): void => setShown(true);
    const onMoved = (entries: IntersectionObserverEntry[]): void => {
      if (entries.at(-1)!.isIntersecting) due.add(fill);
      else due.delete(fill);
      if (!nextFrame) fillNext();
    };
    const observer = new IntersectionObserver(onMoved, {
      root: place.current.closest('.transcript'),
      rootMargin: '600px 0px',
    });
    observer.observe(place.current);
    return () => {
      observer.disconnect();
      due.delete(fill);
    };
  }, [shown, eager]);
  return shown || eager ? <>{children()}</> : <div ref={place} style={{ height: `${lines * LINE_PIXELS}px` }} />;
}

export function inGroups<Value>(values: Value[], size: number): Value[][] {
  return Array.from({ length: Math.ceil(values.length / size) }, (_, at) => values.slice(at * size, (at + 1) * size));
}
