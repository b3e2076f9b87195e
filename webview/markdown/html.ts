import DOMPurify from 'dompurify';
import { Marked } from 'marked';
import { isWebAddress, linkPlacesInProse, makeLink, placeInCode, placeInHref } from './links';

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const markdown = new Marked({
  breaks: true,
  tokenizer: {
    // With no HTML tokens, `List<String>` and `<script>` alike are ordinary text.
    html: () => undefined,
    tag: () => undefined,
  },
  extensions: [
    {
      // `__init__.py` is a name, not bold type.
      name: 'underscoredName',
      level: 'inline',
      tokenizer(source) {
        const raw = /^__[\p{L}\p{N}_]{1,100}__/u.exec(source)?.[0];
        return raw ? { type: 'text', raw, text: raw } : undefined;
      },
    },
  ],
  renderer: {
    link({ href, tokens }) {
      return `<a data-target="${escaped(href)}">${this.parser.parseInline(tokens)}</a>`;
    },
    image: ({ href, text }) => `<a data-target="${escaped(href)}">${escaped(text || href)}</a>`,
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
  },
});

const ALLOWED_TAGS = 'a br code del em strong p hr h1 h2 h3 h4 h5 h6 table thead tbody tr th td'.split(' ');

/** Sanitises, and only then makes the links, from targets that it has checked. */
export function toNodes(html: string): DocumentFragment {
  const nodes = DOMPurify.sanitize(html, { ALLOWED_TAGS, ALLOWED_ATTR: ['align'], RETURN_DOM_FRAGMENT: true })!;
  for (const anchor of nodes.querySelectorAll('a')) {
    const href = anchor.dataset.target ?? '';
    const target = isWebAddress(href) ? href : placeInHref(href);
    anchor.replaceWith(...(target ? [makeLink(target, ...anchor.childNodes)] : anchor.childNodes));
  }
  for (const code of nodes.querySelectorAll('code:not(a code)')) {
    const place = placeInCode(code.textContent);
    if (place) code.replaceWith(makeLink(place, code.cloneNode(true)));
  }
  const prose: Text[] = [];
  const walker = document.createTreeWalker(nodes, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (!walker.currentNode.parentElement?.closest('a')) prose.push(walker.currentNode as Text);
  prose.forEach(linkPlacesInProse);
  return nodes;
}
