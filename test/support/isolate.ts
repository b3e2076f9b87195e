// Runs before each test file, so that nothing can reach the developer's own credentials or configuration.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

for (const name of Object.keys(process.env))
  if (/^(ANTHROPIC|CLAUDE|REDLINE|GIT|XDG)_/.test(name)) delete process.env[name];
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'redline-home-'));
process.env.HOME = home;
afterAll(() => fs.rmSync(home, { recursive: true, force: true }));
