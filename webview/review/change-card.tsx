import './review.css';
import { computed } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { changeKey, verbsFor, type FileChange, type FileDiff } from '../../src/protocol/changes';
import { counted } from '../../src/protocol/wording';
import { hasEditor, send } from '../channel';
import { Button, Chevron, Icon, IconButton, Note, Twistie } from '../controls';
import { Lazy } from '../lazy';
import { changes, itemIds, itemSignal, readOnly } from '../state';
import { VisibleText } from '../visible-text';
import { decide } from './decisions';
import { heightOf } from './diff-rows';
import { FileLabel } from './file-label';
import { Hunks } from './hunks';
import { Remark } from './remark';
import { StaleHunks } from './stale-hunks';

/** With more changes than this, each card waits until the reader comes near. */
const MAX_EAGER_CARDS = 8;
/** More lines than this would push the turn's answer out of sight. */
const MAX_LINES_AFTER_ANSWER = 20;
const VERDICT_ICONS = { accept: 'check', reject: 'discard' };

export const changesByItem = computed(() => Map.groupBy(changes.value, (change) => change.itemId));

/** The changes that no call in the transcript made. */
export function LooseChanges(): JSX.Element {
  const loose = changes.value.filter(({ itemId }) => !itemId || !itemIds.value.length || !itemSignal(itemId).value);
  const [open, setOpen] = useState(false);
  const applied = loose.filter(({ stage, onTrial }) => stage === 'applied' && !onTrial);
  const folds = applied.reduce((sum, change) => sum + linesOf(change), 0) > MAX_LINES_AFTER_ANSWER;
  return (
    <>
      {folds && (
        <div class="row line faint" tabIndex={-1}>
          <Twistie open={open} onToggle={setOpen}>
            <Chevron open={open} />
            Changes to {counted(applied.length, 'file')}
          </Twistie>
        </div>
      )}
      <ChangeCards changes={folds && !open ? loose.filter((change) => !applied.includes(change)) : loose} />
    </>
  );
}

function linesOf({ hunks }: FileChange): number {
  return hunks.reduce((sum, hunk) => sum + heightOf(hunk), 3);
}

export function ChangeCards({ changes: cards }: { changes: FileChange[] }): JSX.Element {
  return (
    <>
      {cards.map((change) => (
        <Lazy key={changeKey(change)} eager={changes.value.length <= MAX_EAGER_CARDS} lines={linesOf(change)}>
          {() => <ChangeCard change={change} />}
        </Lazy>
      ))}
    </>
  );
}

function ChangeCard({ change }: { change: FileChange }): JSX.Element {
  const [open, setOpen] = useState(change.kind !== 'delete');
  const [explaining, setExplaining] = useState(false);
  const { stage, path, label, ownClickReason, otherBranch, onTrial } = change;
  const verbs = verbsFor(change);
  const disabled = readOnly.value;
  const onlyStale = change.stale.length > 0 && change.hunks.length === 0;
  // The head's buttons then are the hunk's, and a second pair would only repeat them.
  const isOneHunk = change.hunks.length === 1 && change.stale.length === 0;
  const headButton = (verdict: 'accept' | 'reject', impossible = false): JSX.Element => {
    const name = isOneHunk && change.kind === 'edit' ? `${verbs[verdict]} hunk` : verbs[verdict];
    return (
      <Button
        aria-label={name}
        title={name}
        disabled={disabled || impossible}
        onClick={() => decide(verdict, [change])}
      >
        <Icon name={VERDICT_ICONS[verdict]} />
        <span class="verb">{verbs[verdict]}</span>
      </Button>
    );
  };
  const hunkButtons = (hunk: number): JSX.Element[] =>
    (['accept', 'reject'] as const).map((verdict) => (
      <Button look="quiet" disabled={disabled} onClick={() => decide(verdict, [change], { hunk })}>
        {verbs[verdict]} hunk
      </Button>
    ));
  return (
    <section class="card change" aria-label={`Change to ${label}`}>
      <div class="change-head">
        <Twistie open={open} onToggle={setOpen}>
          <Chevron open={open} />
          <FileLabel diff={change} />
        </Twistie>
        <div class="actions">
          {hasEditor && (
            <IconButton icon="diff-single" label="Open diff" onClick={() => send({ type: 'openDiff', stage, path })} />
          )}
          <IconButton
            icon="comment-discussion"
            label={`${verbs.reject} with a reason`}
            disabled={disabled}
            onClick={() => setExplaining(true)}
          />
          {headButton('accept', onlyStale)}
          {headButton('reject')}
        </div>
      </div>
      {explaining && (
        <Remark
          label="What is wrong with it?"
          verb={`${verbs.reject} file`}
          onSubmit={(reason) => decide('reject', [change], { reason })}
          onClose={() => setExplaining(false)}
        />
      )}
      {onTrial && <Note icon="beaker">On disk for you to try. Reject restores the file.</Note>}
      {ownClickReason && (
        <Note level="warning" icon="shield">
          {ownClickReason} Accept all leaves it out.
        </Note>
      )}
      {otherBranch && (
        <Note level="warning" icon="git-branch">
          Made on the branch {otherBranch}, which is not checked out now.
        </Note>
      )}
      <FileFacts diff={change} />
      <StaleHunks change={change} />
      {open && (
        <Hunks
          diff={change}
          onComment={(row, text) => send({ type: 'commentOnLine', path, line: row.newLine, quote: row.text, text })}
          actions={isOneHunk ? undefined : hunkButtons}
        />
      )}
    </section>
  );
}

/** What a call did at the time; there is nothing left to decide on it. */
export function PastDiff({ diff }: { diff: FileDiff }): JSX.Element {
  return (
    <div class="card change">
      <div class="change-head">
        <FileLabel diff={diff} />
      </div>
      <FileFacts diff={diff} />
      <Hunks diff={diff} />
    </div>
  );
}

function FileFacts({ diff }: { diff: FileDiff }): JSX.Element {
  return (
    <>
      {diff.movedFromLabel && (
        <Note icon="arrow-right">
          Moved from <VisibleText text={diff.movedFromLabel} />
        </Note>
      )}
      {diff.binary && <Note icon="file-binary">A binary file, with no lines to show.</Note>}
    </>
  );
}
