// The built command in a real terminal: a tmux server of the test's own.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { CLI } from './command';

const until = (check) => vi.waitFor(check, { timeout: 15_000, interval: 25 });

export async function startTerminal(project, args = [], env = {}) {
  const socket = path.join(fs.mkdtempSync(path.join(project.base, 't')), 's');
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...words], {
      cwd: project.root,
      env: { ...project.env, PATH: `${project.env.PATH}${path.delimiter}${process.env.PATH}`, ...env },
      encoding: 'utf8',
    });
  // `cat` keeps the window open after the command has left.
  const shell = ['/bin/sh', '-c', '"$@"; echo "Exit code $?"; exec cat', 'sh'];
  tmux('new-session', '-d', '-x', '100', '-y', '40', ...shell, process.execPath, CLI, ...args);
  const group = -Number(tmux('display-message', '-p', '#{pane_pid}'));
  onTestFinished(async () => {
    tmux('kill-server');
    // The command still saves as it leaves, and its folder is about to be removed.
    await until(() => expect(() => process.kill(group, 0)).toThrow());
  });

  /** The window and its history. */
  const text = (...flags) => tmux('capture-pane', '-p', '-S', '-', ...flags);
  const shows = (wanted) => until(() => expect(text()).toMatch(wanted));
  const press = (...keys) => tmux('send-keys', ...keys);
  const type = (words) => press('-l', words);
  const selected = () => /^› (.*)/m.exec(text())?.[1];
  await shows(/^─+\n {2}\S.* · /m);
  return {
    tmux,
    text,
    shows,
    press,
    type,
    hides: (unwanted) => until(() => expect(text()).not.toMatch(unwanted)),
    send(words) {
      type(words);
      press('Enter');
    },
    paste(words) {
      tmux('set-buffer', words);
      tmux('paste-buffer', '-p');
    },
    /** Goes down the list with this title to an answer, and confirms it. */
    async choose(title, label) {
      await until(() => expect(text().split(title).slice(1).at(-1) ?? '').toMatch(/↓ to (choose|move)/));
      for (let now = selected(); !now?.startsWith(label); now = selected()) {
        press('Down');
        await until(() => expect(selected(), text()).not.toBe(now));
      }
      press('Enter');
    },
  };
}
