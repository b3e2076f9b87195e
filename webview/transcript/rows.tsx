import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { agentItemId } from '../../src/protocol/agents';
import type { Item, NoticeItem } from '../../src/protocol/items';
import { AgentRow } from '../agents/agent-row';
import { hasEditor, send } from '../channel';
import { Chips } from '../chips';
import { Button, Chevron, Note, Twistie } from '../controls';
import { MessageActions } from '../history/message-actions';
import { Markdown } from '../markdown/markdown';
import { RewindOffer } from '../rewind/rewind';
import { itemIds, itemSignal, needsInput } from '../state';
import { NoticeText } from './notice-text';
import { ToolRow } from './tool-row';

export function Row({ id, inset }: { id: string; inset?: boolean }): JSX.Element | null {
  const item = itemSignal(id).value;
  if (item?.kind === 'tool' && item.name === 'Agent' && itemSignal(agentItemId(id)).value) return null;
  // A call has no subject until its turn comes. Only the newest shows meanwhile, as the model may still be writing it.
  const isQueued = item?.kind === 'tool' && item.state === 'waiting' && !item.subject;
  if (isQueued && (needsInput.value || itemIds.value.at(-1) !== id)) return null;
  return item ? (
    <div
      class={`row row-${item.kind}${inset ? ' inset' : ''}${isQueued ? ' row-queued' : ''}`}
      data-item={id}
      tabIndex={-1}
    >
      {contentOf(item)}
    </div>
  ) : null;
}

function contentOf(item: Item): JSX.Element {
  switch (item.kind) {
    case 'user':
      return (
        <article aria-label="You">
          <div class="said-line">
            <div class="said">{item.text}</div>
            <MessageActions messageId={item.id} />
          </div>
          {item.images && (
            <div class="pictures">
              {item.images.map((image) => (
                <img src={image} alt="Attached image" />
              ))}
            </div>
          )}
          <Chips chips={item.chips} />
        </article>
      );
    case 'reply':
      return <Markdown text={item.text} />;
    case 'thinking':
      return <Folded name="Thinking" text={item.text} gist={firstLineOf(item.text)} />;
    case 'summary':
      return <Folded name="Summary of the conversation so far" text={item.text} />;
    case 'tool':
      return <ToolRow item={item} />;
    case 'agent':
      return <AgentRow item={item} />;
    case 'notice':
      return (
        <Note level={item.level} action={actionOf(item)}>
          <NoticeText text={item.text} />
        </Note>
      );
  }
}

function actionOf({ suggestion: text, place, offers, terminal }: NoticeItem): JSX.Element | undefined {
  if (terminal && hasEditor)
    return <Button onClick={() => send({ type: 'openInTerminal', ...terminal })}>Open in terminal</Button>;
  if (text) return <Button onClick={() => send({ type: 'sendSuggestion', text })}>{text}</Button>;
  if (place && hasEditor) return <Button onClick={() => send({ type: 'openFile', ...place })}>Open</Button>;
  return (
    offers && (
      <div class="actions">
        {offers.includes('plan') && <Button onClick={() => send({ type: 'setMode', mode: 'plan' })}>Plan</Button>}
        {offers.includes('rewind') && <RewindOffer />}
      </div>
    )
  );
}

/** Narration between calls arrives as thinking, so the folded line shows how it begins. */
function firstLineOf(text: string): string | undefined {
  return /\S.{0,300}/.exec(text)?.[0].replace(/\*\*|`|^#+ /g, '');
}

function Folded({ name, text, gist }: { name: string; text: string; gist?: string }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <>
      <div class="line faint">
        <Twistie open={open} onToggle={setOpen}>
          <Chevron open={open} />
          <span class="clipped">{open || !gist ? name : gist}</span>
        </Twistie>
      </div>
      {open && (
        <div class="unfolded faint">
          <Markdown text={text} />
        </div>
      )}
    </>
  );
}
