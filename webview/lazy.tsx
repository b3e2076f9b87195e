import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { inOwnFrame } from './frames';

/** The height of a line of code, as in code.css. */
const LINE_PIXELS = 18;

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
    let cancel: (() => void) | undefined;
    const onMoved = (entries: IntersectionObserverEntry[]): void => {
      cancel?.();
      if (entries.at(-1)!.isIntersecting) cancel = inOwnFrame(() => setShown(true));
    };
    const observer = new IntersectionObserver(onMoved, {
      root: place.current.closest('.transcript'),
      rootMargin: '600px 0px',
    });
    observer.observe(place.current);
    return () => {
      observer.disconnect();
      cancel?.();
    };
  }, [shown, eager]);
  return shown || eager ? <>{children()}</> : <div ref={place} style={{ height: `${lines * LINE_PIXELS}px` }} />;
}

export function inGroups<Value>(values: Value[], size: number): Value[][] {
  return Array.from({ length: Math.ceil(values.length / size) }, (_, at) => values.slice(at * size, (at + 1) * size));
}
