import './cards.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Finding, ToolCard } from '../../src/protocol/cards';
import { counted } from '../../src/protocol/wording';
import { hasEditor, send } from '../channel';
import { EditorLink } from '../editor-link';
import { Button, Icon } from '../controls';
import { Markdown } from '../markdown/markdown';

export function ToolCardView({ card }: { card: ToolCard }): JSX.Element {
  switch (card.kind) {
    case 'findings':
      return <Findings findings={card.findings} />;
    case 'artifact':
      return <Artifact {...card} />;
    case 'files':
      return (
        <section class="card tool-card" aria-label="Files">
          {card.caption && <p>{card.caption}</p>}
          {card.files.map(({ path, label }) => (
            <Place path={path} label={label} />
          ))}
        </section>
      );
  }
}

function Place({ path, label, line }: { path: string; label: string; line?: number }): JSX.Element {
  return (
    <EditorLink class="place" opens={{ type: 'openFile', path, line }}>
      <Icon name="file" />
      {line ? `${label}:${line}` : label}
    </EditorLink>
  );
}

function Findings({ findings }: { findings: Finding[] }): JSX.Element {
  return (
    <section class="card tool-card" aria-label="Findings">
      <h3>{findings.length === 0 ? 'No findings' : counted(findings.length, 'finding')}</h3>
      <ol>
        {findings.map(({ file, line, summary, failure_scenario: scenario, severity }) => (
          <li>
            <div class="line">
              <Place path={file} label={file} line={line} />
              {severity && <span class="faint">{severity}</span>}
            </div>
            <Markdown text={summary} />
            <div class="faint">
              <Markdown text={scenario} />
            </div>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Artifact({ title, format, text }: Extract<ToolCard, { kind: 'artifact' }>): JSX.Element {
  const [open, setOpen] = useState(false);
  const preview = (): void => (format === 'html' ? send({ type: 'previewHtml', title, html: text }) : setOpen(!open));
  return (
    <section class="card tool-card" aria-label="Preview">
      <div class="line">
        <Icon name="preview" />
        <h3 class="clipped">{title}</h3>
        {(hasEditor || format !== 'html') && <Button onClick={preview}>{open ? 'Hide' : 'Preview'}</Button>}
      </div>
      {open && <Markdown text={text} />}
    </section>
  );
}
