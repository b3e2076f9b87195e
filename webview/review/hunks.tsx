import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { FileDiff, Hunk } from '../../src/protocol/changes';
import { colour, useHighlighter, languageOf } from '../code/highlight';
import { Icon, Note } from '../controls';
import { inGroups, Lazy } from '../lazy';
import { VisibleText } from '../visible-text';
import { heightOf, rowsOf, sharedIndentOf, withChangedWords, type DiffRow } from './diff-rows';
import { Remark } from './remark';

const HUNKS_A_GROUP = 8;
const ROWS_A_GROUP = 20;

type OnComment = (row: DiffRow, text: string) => void;

interface HunksProps {
  diff: FileDiff;
  actions?: (index: number) => ComponentChildren;
  onComment?: OnComment;
}

export function Hunks({ diff, actions, onComment }: HunksProps): JSX.Element {
  return (
    <>
      {inGroups([...diff.hunks.entries()], HUNKS_A_GROUP).map((group, at) => (
        <Lazy eager={at === 0} lines={group.reduce((sum, [, hunk]) => sum + heightOf(hunk), 0)}>
          {() =>
            group.map(([index, hunk]) => (
              <div
                class="hunk"
                role="group"
                aria-label={`Hunk ${index + 1} of ${diff.hunks.length}`}
                aria-description={`Line ${hunk.newLine}: ${hunk.added.length} added, ${hunk.removed.length} removed`}
              >
                <HunkLines hunk={hunk} path={diff.path} onComment={onComment} />
                {actions && <div class="actions hunk-actions">{actions(index)}</div>}
              </div>
            ))
          }
        </Lazy>
      ))}
    </>
  );
}

export function HunkLines({ hunk, ...rest }: { hunk: Hunk; path: string; onComment?: OnComment }): JSX.Element {
  const groups = useMemo(() => inGroups(rowsOf(hunk), ROWS_A_GROUP), [hunk]);
  const indent = useMemo(() => sharedIndentOf(hunk), [hunk]);
  return (
    <div class="hunk-lines" style={{ '--shared-indent': `${indent}ch` }}>
      {groups.map((rows, at) => (
        <Lazy eager={at === 0} lines={rows.length}>
          {() => <Lines rows={rows} {...rest} />}
        </Lazy>
      ))}
      {hunk.lineEnds && <Note icon="newline">{hunk.lineEnds}.</Note>}
    </div>
  );
}

function Lines({ rows, path, onComment }: { rows: DiffRow[]; path: string; onComment?: OnComment }): JSX.Element {
  const [commented, setCommented] = useState<DiffRow>();
  const language = languageOf(path);
  const highlighter = useHighlighter(language);
  const contents = useMemo(() => {
    // Each side is coloured as the code that it is; the two interleaved would not parse.
    const spansOf = new Map(
      ['added', 'removed'].flatMap((otherSide) => {
        const side = rows.filter((row) => row.kind !== otherSide);
        const texts = side.map((row) => row.text);
        const coloured = colour(texts, language, highlighter);
        return side.map((row, index) => [row, coloured[index] ?? []] as const);
      }),
    );
    return rows.map((row) =>
      withChangedWords(spansOf.get(row)!, row).map(({ text, classes }) => (
        <span class={classes}>
          <VisibleText text={text} />
        </span>
      )),
    );
  }, [rows, language, highlighter]);
  const firstChanged = rows.find((row) => row.kind !== 'context');
  const remarkAt = rows.find((row) => row.kind === commented?.kind && row.number === commented.number);

  return (
    <div onKeyDown={stepThroughLines}>
      {rows.map((row, index) => {
        const Text = ({ added: 'ins', removed: 'del', context: 'span' } as const)[row.kind];
        const label = `Comment on ${row.kind === 'removed' ? 'removed ' : ''}line ${row.number}`;
        return (
          <>
            <div class={`diff-line code ${row.kind}`}>
              {onComment ? (
                <button
                  class="plain line-number"
                  aria-label={label}
                  title={label}
                  tabIndex={row === firstChanged ? 0 : -1}
                  onClick={() => setCommented(row)}
                >
                  <span>{row.number}</span>
                  <Icon name="comment" />
                </button>
              ) : (
                <span class="line-number">{row.number}</span>
              )}
              <Text class="line-text">{contents[index]}</Text>
            </div>
            {commented && row === remarkAt && (
              <Remark
                label="Your comment"
                verb="Comment"
                onSubmit={(text) => onComment?.(commented, text)}
                onClose={() => setCommented(undefined)}
              />
            )}
          </>
        );
      })}
    </div>
  );
}

/** A group of lines is one stop for Tab, and the arrows move within it. */
function stepThroughLines(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const buttons = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>('button.line-number')];
  const at = buttons.indexOf(event.target as HTMLElement);
  if (!step || at < 0) return;
  event.preventDefault();
  buttons[at + step]?.focus();
}
