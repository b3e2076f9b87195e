import { hasEditor, send } from '../channel';

export interface Place {
  path: string;
  line?: number;
}

const NAME = String.raw`[\p{L}\p{M}\p{N}_@+.~-]`;
const PATH = String.raw`(?:[A-Za-z]:)?(?:${NAME}|[\\/]){1,300}\.\p{L}[\p{L}\p{N}]{0,9}`;
const LINE = String.raw`(?::|#L)(\d{1,8})(?:[:–-]L?\d+)?`;
const PLACE_IN_PROSE = new RegExp(String.raw`(?<!${NAME}|[\\/:])(${PATH})${LINE}`, 'gu');
const WHOLE_PATH = new RegExp(`^${PATH}$`, 'u');
const WITH_LINE = new RegExp(`^(.+?)${LINE}$`, 'u');
const HAS_SCHEME = /^(?![a-z]:[\\/])[a-z][a-z\d+.-]*:/i;
/** Opening `//host/share` would make Windows contact that host. */
const ON_ANOTHER_MACHINE = /^[\\/]{2}/;
const HOST_NAME = /^[^\\/]+\.(com|org|net|io|dev|local)$/;

function placeOf(text: string): Place | undefined {
  const [, path = text, line] = WITH_LINE.exec(text) ?? [];
  if (!path || HAS_SCHEME.test(path) || ON_ANOTHER_MACHINE.test(path) || HOST_NAME.test(path)) return undefined;
  return { path, line: line ? Number(line) : undefined };
}

/** `user.name` is no file, so a code span needs a line or a folder to count as one. With a space it needs a line. */
export function placeInCode(text: string): Place | undefined {
  const place = placeOf(text);
  if (!place || !WHOLE_PATH.test(place.path.replace(/[[\]()$]|(?<=\S) (?![(/.~-])/g, '_'))) return undefined;
  return place.line !== undefined || /^[^( ]*[\\/]\S*$/.test(place.path) ? place : undefined;
}

export function placeInHref(href: string): Place | undefined {
  try {
    return placeOf(decodeURIComponent(href.replace(/#(?!L\d).*/, '')));
  } catch {
    return placeOf(href);
  }
}

export function isWebAddress(href: string): boolean {
  return /^https?:\/\//i.test(href) && URL.canParse(href);
}

/** Links have no `href`, so neither the browser nor the editor follows one by itself. */
export function makeLink(target: Place | string, ...content: (Node | string)[]): HTMLElement {
  if (!hasEditor && typeof target !== 'string') {
    const name = document.createElement('span');
    name.append(...content);
    return name;
  }
  const link = Object.assign(document.createElement('a'), { role: 'link', tabIndex: 0 });
  link.title = typeof target === 'string' ? new URL(target).href : target.path;
  link.onclick = () =>
    send(typeof target === 'string' ? { type: 'openLink', url: target } : { type: 'openFile', ...target });
  link.onkeydown = ({ key }) => {
    if (key === 'Enter') link.click();
  };
  link.append(...content);
  return link;
}

export function linkPlacesInProse(node: Text): void {
  if (!/(:|#L)\d/.test(node.data)) return;
  for (const match of [...node.data.matchAll(PLACE_IN_PROSE)].reverse()) {
    const place = placeOf(match[0]);
    if (!place) continue;
    const found = node.splitText(match.index);
    found.splitText(match[0].length);
    found.replaceWith(makeLink(place, match[0]));
  }
}
