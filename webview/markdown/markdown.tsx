import './markdown.css';
import type { MarkedToken, Token } from 'marked';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { CodeBlock } from '../code/code-block';
import { markdown, toNodes } from './html';
import { useInstalments } from './instalments';

interface Lexed {
  text: string;
  tokens: Token[];
}

/** More text can still join the last blocks: a list, its blank line and the start of its next item. */
const OPEN_BLOCKS = 3;
const LINK_DEFINITION = /^ {0,3}\[[^\]\n]+\]:/m;

export function Markdown({ text: whole }: { text: string }): JSX.Element {
  const text = useInstalments(whole);
  const lexed = useRef<Lexed>({ text: '', tokens: [] });
  if (lexed.current.text !== text) lexed.current = lexOn(lexed.current, text.replace(/\r\n?/g, '\n'));
  return <div class="markdown">{blocks(lexed.current.tokens)}</div>;
}

/** Keeps the tokens of finished blocks, so a long reply costs no more for each token than a short one. */
function lexOn(before: Lexed, text: string): Lexed {
  const finished = before.tokens.slice(0, -OPEN_BLOCKS);
  const start = finished.map((token) => token.raw).join('');
  if (!text.startsWith(start) || LINK_DEFINITION.test(text)) return { text, tokens: markdown.lexer(text) };
  return { text, tokens: [...finished, ...markdown.lexer(text.slice(start.length))] };
}

function blocks(tokens: Token[]): JSX.Element[] {
  return tokens.filter(({ type }) => type !== 'space' && type !== 'def').map((token) => <Block token={token} />);
}

function Block({ token }: { token: Token }): JSX.Element {
  return useMemo(() => drawn(token as MarkedToken), [token]);
}

/** Containers are components, so that a code block inside a list has its buttons too. */
function drawn(token: MarkedToken): JSX.Element {
  if (token.type === 'code') return <CodeBlock code={token.text} language={/^[\w+#-]*/.exec(token.lang ?? '')![0]} />;
  if (token.type === 'blockquote') return <blockquote>{blocks(token.tokens)}</blockquote>;
  if (token.type !== 'list') return <Prose html={markdown.parser([token])} />;
  const items = token.items.map((item) => <li class={item.task ? 'task' : undefined}>{blocks(item.tokens)}</li>);
  return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
}

function Prose({ html }: { html: string }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => element.current!.replaceChildren(toNodes(html)), [html]);
  return <div ref={element} class="prose" />;
}
