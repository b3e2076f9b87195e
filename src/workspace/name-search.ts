import fuzzysort from 'fuzzysort';
import { breathe } from '../store/breathe';

interface Entry<Item> {
  item: Item;
  folded: string;
  /** Where the last part of the path starts. */
  baseAt: number;
  /** It has a letter such as đ or ø, whose plain form only fuzzysort knows. */
  unusual: boolean;
}

const KINDS_OF_MATCH = 4;
const SCORED_OF_EACH_KIND = 200;

/** Fuzzy search among paths. Scoring is dear, so of each kind of match only the shortest names are scored. */
export class NameSearch<Item extends { name: string }> {
  private readonly byLength: Entry<Item>[][] = [];
  /** The names that the last query did not rule out. One that goes on from it need look at no others. */
  private narrowed?: { query: string; groups: Entry<Item>[][] };

  add(item: Item): void {
    (this.byLength[item.name.length] ??= []).push(entryOf(item));
    this.narrowed = undefined;
  }

  /** The best first. `more` count for this search only. */
  async search(query: string, limit: number, more: Item[] = []): Promise<Item[]> {
    const candidates = [...more, ...(await this.shortlist(query))];
    const prepared = candidates.map((item) => ({ item, target: fuzzysort.prepare(item.name.normalize()) }));
    return fuzzysort.go(query.normalize(), prepared, { key: 'target', limit, threshold: 0 }).map(({ obj }) => obj.item);
  }

  private async shortlist(query: string): Promise<Item[]> {
    const kindOf = judgeFor(query);
    const kinds = Array.from({ length: KINDS_OF_MATCH }, (): Item[] => []);
    const { narrowed } = this;
    const groups = narrowed && query.startsWith(narrowed.query) ? [...narrowed.groups] : Object.values(this.byLength);
    for (const [index, entries] of groups.entries()) {
      groups[index] = entries.filter((entry) => {
        const kind = kindOf(entry);
        if (kind !== undefined && kinds[kind]!.length < SCORED_OF_EACH_KIND) kinds[kind]!.push(entry.item);
        return kind !== undefined || entry.unusual;
      });
      if (kinds[0]!.length === SCORED_OF_EACH_KIND) break;
      await breathe();
    }
    this.narrowed = { query, groups };
    return kinds.flat();
  }
}

/** From 0, where the file's own name holds the query unbroken, to 3, where its letters are strewn over the path. */
function judgeFor(query: string): (entry: Entry<{ name: string }>) => number | undefined {
  const words = fold(query).split(/\s+/);
  const pieces = words.flatMap((word) => word.split('/')).filter(Boolean);
  const last = pieces.at(-1) ?? '';
  return ({ item, folded, baseAt, unusual }) => {
    for (const word of words) {
      if (!holdsInOrder(folded, word, 0))
        return unusual && fuzzysort.single(query.normalize(), item.name.normalize()) ? 1 : undefined;
    }
    const unbroken = pieces.every((piece) => folded.includes(piece));
    if (unbroken && folded.includes(last, baseAt)) return 0;
    if (holdsInOrder(folded, last, baseAt)) return 1;
    return unbroken ? 2 : 3;
  };
}

function holdsInOrder(text: string, letters: string, from: number): boolean {
  for (let index = 0, at = from; index < letters.length; index++) {
    at = text.indexOf(letters[index]!, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

function entryOf<Item extends { name: string }>(item: Item): Entry<Item> {
  const folded = fold(item.name);
  const baseAt = folded.lastIndexOf('/', folded.length - 2) + 1;
  return { item, folded, baseAt, unusual: /[\u00c0-\u024f]/.test(folded) };
}

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replaceAll('\\', '/')
    .toLowerCase();
}
