import './code.css';
import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { hasEditor, send } from '../channel';
import { IconButton } from '../controls';
import { inGroups } from '../lazy';
import { colour, useHighlighter } from './highlight';

/** A block that streams is coloured and laid out again only in its last group of lines. */
const GROUP_LINES = 100;
const COPIED_MS = 1500;

export function CodeBlock({ code, language }: { code: string; language: string }): JSX.Element {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = (): void => {
    send({ type: 'useCode', action: 'copy', code });
    setCopied(true);
  };
  return (
    <div class="code-block card">
      <div class="code-head">
        <span class="clipped faint">{language}</span>
        <IconButton icon={copied ? 'check' : 'copy'} label="Copy" onClick={copy} />
        {hasEditor && (
          <IconButton icon="insert" label="Insert" onClick={() => send({ type: 'useCode', action: 'insert', code })} />
        )}
        {hasEditor && (
          <IconButton
            icon="diff-single"
            label="Apply as a diff"
            onClick={() => send({ type: 'useCode', action: 'apply', code })}
          />
        )}
      </div>
      <pre class="code" tabIndex={0}>
        {inGroups(code.split('\n'), GROUP_LINES).map((lines) => (
          <Coloured code={lines.join('\n')} language={language} />
        ))}
      </pre>
    </div>
  );
}

function Coloured({ code, language }: { code: string; language: string }): JSX.Element {
  const highlighter = useHighlighter(language);
  return useMemo(
    () => (
      <span class="code-lines" style={{ '--lines': code.split('\n').length }}>
        {colour(code.split('\n'), language, highlighter).map((spans) => [
          spans.map(({ text, classes }) => (classes ? <span class={classes}>{text}</span> : text)),
          '\n',
        ])}
      </span>
    ),
    [code, language, highlighter],
  );
}
