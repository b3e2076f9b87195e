import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Command } from '../../src/protocol/commands';
import type { HistoryEntry } from '../../src/protocol/history';
import { hasEditor, send } from '../channel';
import { draft } from '../composer/draft';
import { Button, Field, Icon, IconButton } from '../controls';
import { onKeys } from '../keys';
import { closeScreen } from '../screen';
import { conversationId, panel } from '../state';
import { findIn } from './find';

const AGE_UNITS = [
  ['year', 365 * 86_400_000],
  ['month', 30 * 86_400_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

type Question = 'rename' | 'delete' | NonNullable<HistoryEntry['away']>;

/** The list closes when the other conversation arrives, so it can still say why one did not. */
export function switchBy(command: Command): void {
  draft.flush();
  send(command);
}

export function EntryRow({
  entry,
  excerpt,
  query,
}: {
  entry: HistoryEntry;
  excerpt?: string;
  query: string;
}): JSX.Element {
  const { id, title, folder, file, updatedAt, away, problem, fromClaudeCode } = entry;
  const [question, setQuestion] = useState<Question>();
  // The buttons are slow to make, and show only under the pointer or the focus.
  const [isVisited, setVisited] = useState(false);
  const row = useRef<HTMLButtonElement>(null);
  const activity = panel.value.activity?.[id];
  const open = (): void => {
    if (away) return setQuestion(away);
    if (id === conversationId.value) closeScreen();
    else switchBy({ type: 'openConversation', id });
    if (excerpt) findIn(id, query);
  };
  const close = (): void => {
    setQuestion(undefined);
    row.current!.focus();
  };
  return (
    <li class="entry" onPointerEnter={() => setVisited(true)} onFocusIn={() => setVisited(true)}>
      <div class="entry-line">
        <button
          ref={row}
          class="plain list-row"
          title={`${title}\n${folder}\nId: ${id}`}
          aria-current={id === conversationId.value}
          onClick={open}
        >
          {problem && <Icon name="warning" />}
          {activity && <Icon name={activity === 'working' ? 'loading' : 'bell-dot'} spin={activity === 'working'} />}
          <span class="clipped">{title}</span>{' '}
          <span class="faint age">
            {fromClaudeCode && 'Claude Code · '}
            {activity ? { working: 'Working', waiting: 'Needs you' }[activity] : ageOf(updatedAt)}
          </span>
        </button>
        {!fromClaudeCode && isVisited && (
          <div class="entry-actions">
            {!away && hasEditor && (
              <IconButton icon="link-external" label="Open in a tab" onClick={() => send({ type: 'openInTab', id })} />
            )}
            <IconButton icon="edit" label="Rename" onClick={() => setQuestion('rename')} />
            <IconButton icon="repo-forked" label="Fork" onClick={() => switchBy({ type: 'forkConversation', id })} />
            <IconButton icon="export" label="Export as Markdown" onClick={() => send({ type: 'exportMarkdown', id })} />
            <IconButton icon="trash" label="Delete…" onClick={() => setQuestion('delete')} />
          </div>
        )}
      </div>
      {excerpt && <div class="entry-detail faint clipped">{excerpt}</div>}
      {away && <div class="entry-detail faint">{away === 'gone' ? `${folder} (gone)` : folder}</div>}
      {problem && <div class="entry-detail faint">{`${problem} ${file}`}</div>}
      {question && (
        <div class="entry-question" onKeyDown={onKeys({ Escape: close })}>
          {question === 'rename' ? (
            <Rename entry={entry} close={close} />
          ) : (
            <Confirm id={id} question={question} close={close} />
          )}
        </div>
      )}
    </li>
  );
}

function Rename({ entry: { id, title }, close }: { entry: HistoryEntry; close: () => void }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [name, setName] = useState(title);
  useLayoutEffect(() => box.current!.querySelector('input')!.setRangeText(title, 0, 0, 'select'), []);
  const save = (): void => {
    send({ type: 'renameConversation', id, title: name });
    close();
  };
  return (
    <div ref={box}>
      <Field label="New name" takesFocus onInput={setName} keys={{ Enter: save }} />
    </div>
  );
}

const CONFIRMATIONS = {
  delete: [
    'Delete this conversation and its pending changes for good? Your files stay as they are.',
    'Delete',
    'deleteConversation',
  ],
  gone: [
    'If this project is that folder, the conversation and its pending changes can move here.',
    'Move here',
    'moveConversation',
  ],
  elsewhere: [
    'It belongs to another project. A fork goes on here, with nothing pending.',
    'Fork here',
    'forkConversation',
  ],
} as const;

function Confirm({
  id,
  question,
  close,
}: {
  id: string;
  question: keyof typeof CONFIRMATIONS;
  close: () => void;
}): JSX.Element {
  const [text, answer, type] = CONFIRMATIONS[question];
  const confirm = (): void => {
    switchBy({ type, id });
    close();
  };
  return (
    <>
      <p role="alert">{text}</p>
      <div class="actions">
        <Button look="primary" onClick={confirm}>
          {answer}
        </Button>
        <Button onClick={close}>Cancel</Button>
      </div>
    </>
  );
}

const relativeTime = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

function ageOf(time: number): string {
  const age = Date.now() - time;
  const unit = AGE_UNITS.find(([, length]) => age >= length);
  return unit ? relativeTime.format(-Math.floor(age / unit[1]), unit[0]) : 'now';
}
