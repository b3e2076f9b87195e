import './chips.css';
import type { JSX } from 'preact';
import type { Chip } from '../src/protocol/attachments';
import { EditorLink } from './editor-link';
import { Icon, IconButton } from './controls';

const ICONS: Record<Chip['kind'], string> = {
  selection: 'selection',
  openFile: 'file',
  tabs: 'files',
  text: 'note',
  image: 'file-media',
};

export function Chips({ chips, onRemove }: { chips: Chip[]; onRemove?: (id: string) => void }): JSX.Element | null {
  if (chips.length === 0) return null;
  return (
    <ul class="chips" aria-label="Context">
      {chips.map(({ id, kind, label, detail, path, line }) => (
        <li key={id} class="chip" title={detail}>
          <Icon name={ICONS[kind]} />
          {path ? (
            <EditorLink class="clipped" opens={{ type: 'openFile', path, line }}>
              {label}
            </EditorLink>
          ) : (
            <span class="clipped">{label}</span>
          )}
          {onRemove && <IconButton icon="close" label={`Remove ${label}`} onClick={() => onRemove(id)} />}
        </li>
      ))}
    </ul>
  );
}
