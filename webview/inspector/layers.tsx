import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { LAYER_NAMES, LAYERS, type InspectedItem, type Layer } from '../../src/protocol/inspection';
import { counted } from '../../src/protocol/wording';
import { hasEditor, send } from '../channel';
import { Button, Chevron, IconButton, Twistie } from '../controls';
import { figure } from '../../src/protocol/figures';
import { inspectedTexts } from './state';

const PAGE_ITEMS = 100;

export function tokensIn(items: InspectedItem[]): number {
  return items.reduce((sum, item) => sum + item.tokens, 0);
}

export function Layers({ items }: { items: InspectedItem[] }): JSX.Element {
  const layers = LAYERS.map((layer) => ({ layer, items: items.filter((item) => item.layer === layer) }));
  return (
    <>
      <div class="layer-bar" aria-hidden="true">
        {layers.map(({ layer, items }) => (
          <span key={layer} class={`layer-${layer}`} hidden={!items.length} style={{ flexGrow: tokensIn(items) }} />
        ))}
      </div>
      <ul aria-label="Layers">
        {layers.map((each) => (
          <LayerRow key={each.layer} {...each} />
        ))}
      </ul>
    </>
  );
}

function LayerRow({ layer, items }: { layer: Layer; items: InspectedItem[] }): JSX.Element {
  const [open, setOpen] = useState(false);
  const [limit, setLimit] = useState(PAGE_ITEMS);
  return (
    <li class={`layer layer-${layer}`}>
      <Twistie open={open} onToggle={setOpen}>
        <Chevron open={open} />
        <span class="layer-name">{LAYER_NAMES[layer]}</span>{' '}
        <span class="faint clipped">{counted(items.length, 'item')}</span>{' '}
        <span class="amount">{figure(tokensIn(items))}</span>
      </Twistie>
      {open && (
        <ul>
          {items.length > limit && (
            <li>
              <Button look="quiet" onClick={() => setLimit(limit + PAGE_ITEMS)}>
                Show earlier
              </Button>
            </li>
          )}
          {items.slice(-limit).map((item) => (
            <ItemRow key={item.id} item={item} />
          ))}
        </ul>
      )}
    </li>
  );
}

function ItemRow({ item }: { item: InspectedItem }): JSX.Element {
  const { id, label, why, file, tokens } = item;
  const [open, setOpen] = useState(false);
  // After a compaction or a rewind, the same id stands for another text.
  useEffect(() => void (open && send({ type: 'inspectItem', id })), [open, item]);
  return (
    <li class="inspected">
      <Twistie open={open} onToggle={setOpen}>
        <Chevron open={open} />
        <span class="clipped">{label}</span> <span class="amount faint">{figure(tokens)}</span>
      </Twistie>
      {why && <p class="faint detail">{why}</p>}
      {open && file && (
        <p class="line faint detail">
          <span class="inspected-file">{file}</span>
          {hasEditor && (
            <IconButton
              icon="go-to-file"
              label={`Open ${label}`}
              onClick={() => send({ type: 'openFile', path: file })}
            />
          )}
        </p>
      )}
      {open && (
        <pre class="card" tabIndex={0}>
          {inspectedTexts.value[id]}
        </pre>
      )}
    </li>
  );
}
