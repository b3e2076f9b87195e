import { holds, MANIFEST, type Task } from '../task';

const PAGES = 'account basket billing checkout inbox invoice orders profile returns reviews'.split(' ');

const pageSource = (page) => `import { getUser, getUserName } from '../users.js';

export const render = (id) => \`${page}: \${getUserName(id)} <\${getUser(id).email}>\`;
`;

const files = {
  'package.json': MANIFEST,
  'README.md': '# Shop\n\nPages look people up with `getUser(id)`.\n',
  'src/users.js': `const USERS = { 1: { name: 'first', email: 'first@example.com' } };

export const getUser = (id) => USERS[id];
export const getUserName = (id) => getUser(id).name;
`,
  // Here the name is a string, which a language server's rename misses.
  'src/rpc.js': `import * as users from './users.js';

const METHODS = { whoami: 'getUser' };
export const dispatch = (method, id) => users[METHODS[method]](id);
`,
  ...Object.fromEntries(PAGES.map((page) => [`src/pages/${page}.js`, pageSource(page)])),
};

export const rename: Task = {
  name: 'a many-file rename',
  prompt: 'Rename the function getUser to findUser everywhere, with no alias for the old name.',
  files,
  check: (project) => ({
    'the old name is gone': Object.keys(files).every(
      (name) => project.exists(name) && !/\bgetUser\b/.test(project.read(name)),
    ),
    'only that export changed': holds(
      project,
      `assert.deepEqual(Object.keys(await import('./src/users.js')), ['findUser', 'getUserName']);`,
    ),
    'every caller still works': holds(
      project,
      `assert.equal((await import('./src/rpc.js')).dispatch('whoami', 1).name, 'first');
      for (const page of ${JSON.stringify(PAGES)})
        assert.equal((await import('./src/pages/' + page + '.js')).render(1), page + ': first <first@example.com>');`,
    ),
  }),
};
