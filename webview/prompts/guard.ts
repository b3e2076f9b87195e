import { useEffect, useState } from 'preact/hooks';

const GUARD_MS = 350;

/** False just after a card appears or its meaning changes, when a click was aimed at something else. */
export function useArmed(meaning: string): boolean {
  const [armedFor, setArmedFor] = useState<string>();
  useEffect(() => {
    setArmedFor(undefined);
    const timer = setTimeout(() => setArmedFor(meaning), GUARD_MS);
    return () => clearTimeout(timer);
  }, [meaning]);
  return armedFor === meaning;
}
