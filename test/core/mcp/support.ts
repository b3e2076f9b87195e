import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { startAgent } from '../../support/agent';

const here = (name) => path.resolve(import.meta.dirname, name);
export const EVERYTHING = here('../../../node_modules/@modelcontextprotocol/server-everything/dist/index.js');
export const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim());
export const small = (more = {}) => ({ command: 'node', args: [here('small-server.js')], ...more });

export async function serveEverything(transport) {
  const child = fork(EVERYTHING, [transport], {
    env: {},
    execArgv: ['--import', here('loopback.js')],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return `http://127.0.0.1:${(await once(child, 'message'))[0]}`;
}

/** `startAgent` with these servers in the user's scope, and their tools allowed. */
export async function withServers(mcpServers, { homeFiles = {}, ...options } = {}) {
  const allow = [...Object.keys(mcpServers).map((name) => `mcp__${name}`), 'ReadMcpResourceTool'];
  const redline = await startAgent({
    settings: { permissions: { allow } },
    homeFiles: { '.claude.json': { mcpServers }, ...homeFiles },
    ...options,
  });
  await redline.agent.mcp.refresh();
  const server = (name) => redline.status().mcp.servers.find((each) => each.name === name);
  return {
    ...redline,
    server,
    reaches: (name, state) => vi.waitFor(() => expect(server(name)).toMatchObject({ state }), { timeout: 25_000 }),
    manage: (name, action) => redline.handle({ type: 'manageServer', name, action }),
    async run(call) {
      await redline.turn(call);
      return redline.fake.resultOf(call);
    },
  };
}
