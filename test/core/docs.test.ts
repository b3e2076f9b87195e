// The manual's links lead somewhere, and it names all that the product offers.
import fs from 'node:fs';
import path from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { USAGE } from '../../src/hosts/terminal/options';
import { TERMINAL_COMMANDS } from '../../src/hosts/terminal/repl/help';
import { SLASH_COMMANDS } from '../../src/protocol/slash';

const read = (file) => fs.readFileSync(file, 'utf8');
const pages = fs
  .readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => path.join('docs', name));

function tokensOf(file, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(file)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

const anchorsOf = (file) =>
  tokensOf(file, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (file) =>
  tokensOf(file, 'link', 'image')
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => {
      const [name, anchor] = href.split('#');
      return { written: `${file}: ${href}`, target: name ? path.join(path.dirname(file), name) : file, anchor };
    });

function missingFrom(files, names) {
  expect(names).not.toEqual([]);
  const text = files.map(read).join('\n').toLowerCase();
  return names.filter((name) => !text.includes(name.toLowerCase()));
}

test('every relative link and anchor resolves', () => {
  const broken = ['README.md', ...pages]
    .flatMap(linksOf)
    .filter(({ target, anchor }) => !fs.existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)));
  expect(broken.map(({ written }) => written)).toEqual([]);
});

test('the README links to every page', () => {
  expect(linksOf('README.md').map(({ target }) => target)).toEqual(expect.arrayContaining(pages));
});

test("the manifest's commands, settings and keys are in the manual", () => {
  const { commands, configuration, keybindings } = JSON.parse(read('package.json')).contributes;
  const names = [
    ...commands.map(({ title }) => title.replace(/^Redline: /, '')),
    ...Object.keys(configuration.properties),
    ...keybindings.flatMap(({ key, mac = key }) => [`\`${key}\``, `\`${mac}\``]),
  ];
  expect(missingFrom(pages, names)).toEqual([]);
});

test('the slash commands and the flags are in the manual', () => {
  const typed = (commands) => commands.map(({ name }) => `\`/${name}`);
  expect(missingFrom(['docs/chat.md'], typed(SLASH_COMMANDS))).toEqual([]);
  const flags = USAGE.match(/--[\w-]+/g).map((flag) => `\`${flag}\``);
  expect(missingFrom(['docs/command-line.md'], [...typed(TERMINAL_COMMANDS), ...flags])).toEqual([]);
});
