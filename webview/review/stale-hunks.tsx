import type { JSX } from 'preact';
import { shown, type FileChange } from '../../src/protocol/changes';
import { hasEditor, send } from '../channel';
import { Button, Note } from '../controls';
import { Lazy } from '../lazy';
import { readOnly } from '../state';
import { HunkLines } from './hunks';

const MAX_EAGER_HUNKS = 8;

export function StaleHunks({ change }: { change: FileChange }): JSX.Element {
  const { stage, path } = change;
  const settle = (index: number, action: 'redo' | 'drop'): void =>
    send({ type: 'settleStale', stage, file: shown(change), index, action });
  return (
    <>
      {change.stale.map(({ line, current: removed, proposed: added }, index) => (
        <Lazy eager={index < MAX_EAGER_HUNKS} lines={removed.length + added.length + 3}>
          {() => (
            <div class="hunk stale" role="group" aria-label={`Stale hunk at line ${line}`}>
              <Note level="warning">Stale: these lines have changed since, and stay as they are.</Note>
              <HunkLines
                path={path}
                hunk={{ oldLine: line, newLine: line, contextBefore: [], removed, added, contextAfter: [] }}
              />
              <div class="actions hunk-actions">
                {stage === 'pending' && (
                  <Button look="quiet" disabled={readOnly.value} onClick={() => settle(index, 'redo')}>
                    Redo
                  </Button>
                )}
                {hasEditor && (
                  <Button look="quiet" onClick={() => send({ type: 'openDiff', stage, path, stale: true })}>
                    Compare
                  </Button>
                )}
                <Button look="quiet" disabled={readOnly.value} onClick={() => settle(index, 'drop')}>
                  Drop
                </Button>
              </div>
            </div>
          )}
        </Lazy>
      ))}
    </>
  );
}
