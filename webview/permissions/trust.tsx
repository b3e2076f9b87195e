import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { TrustItem } from '../../src/protocol/permissions';
import { counted } from '../../src/protocol/wording';
import { send } from '../channel';
import { Button, Chevron, Icon, Twistie } from '../controls';
import { useArmed } from '../prompts/guard';
import { FileLink } from './file-link';
import { grouped } from './grouped';
import { TrustText } from './trust-text';

/** Blocks nothing. It lies open before the first message, and is one line once there is a conversation to read. */
export function TrustCard({ items, startsOpen }: { items: TrustItem[]; startsOpen: boolean }): JSX.Element {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? startsOpen;
  return (
    <section class="card question" aria-label="Folder trust">
      <Twistie open={open} onToggle={setChosen}>
        <Chevron open={open} />
        <Icon name="shield" />
        <span class="question-title">
          {open ? 'Trust this folder’s settings?' : counted(items.length, 'untrusted setting')}
        </span>
      </Twistie>
      {open && (
        <TrustQuestion items={items}>
          <Button onClick={() => setChosen(false)}>Not now</Button>
        </TrustQuestion>
      )}
    </section>
  );
}

/** The button stands after the last item, and approves only those that are drawn. */
function TrustQuestion({ items, children }: { items: TrustItem[]; children: ComponentChildren }): JSX.Element {
  const fingerprints = items.map(({ fingerprint }) => fingerprint);
  const armed = useArmed(fingerprints.join());
  return (
    <div class="trust-body">
      <p class="faint">They can run programs or widen access. Redline works without them until you agree.</p>
      {grouped(items, ({ file, kind }) => file + kind).map((group) => (
        <div key={group[0].file + group[0].kind}>
          <p class="source">
            {group[0].kind} <FileLink file={group[0].file} />
          </p>
          <ul class="exact">
            {group.map((item, index) => (
              <li key={index}>
                <TrustText item={item} />
              </li>
            ))}
          </ul>
        </div>
      ))}
      <div class="actions">
        <Button look="primary" disabled={!armed} onClick={() => send({ type: 'trustFolder', fingerprints })}>
          Trust
        </Button>
        {children}
      </div>
    </div>
  );
}
