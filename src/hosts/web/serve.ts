import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { WebSocketServer } from 'ws';
import { Agent } from '../../compose';
import { MAX_ATTACHED_BYTES } from '../../protocol/input';
import { messageOf } from '../../protocol/wording';
import { OpenConversations } from '../panel/conversations';
import { standaloneHost } from '../standalone';
import { UsageError } from '../terminal/options';
import { describeConversation, startConversation, type Answer } from './api';
import { assetAt, HEADERS } from './assets';
import { Guard } from './guard';
import { Pages } from './pages';

const USAGE = `Usage: redline serve [options]

Shows the panel for the current folder in a browser. It listens on loopback only.

  --port <number>      The port; a free one unless given
  --allow-host <name>  A further host name that it is reached by, such as a forwarded port's
`;
/** Room for the largest attachment, as base64. */
const MAX_MESSAGE_BYTES = MAX_ATTACHED_BYTES * 1.5;

/** Serves until it is interrupted. Gives the exit code. */
export async function serve(args: string[]): Promise<number> {
  const { help, port, allowedHosts } = parseOptions(args);
  if (help) return (process.stdout.write(USAGE), 0);

  const agent = new Agent(standaloneHost(process.cwd(), process.env, true));
  // No page can enter a key, so without one there is nothing to serve.
  await agent.model.route();
  const conversations = new OpenConversations(agent);
  const guard = new Guard(allowedHosts);
  const pages = new Pages(agent, conversations, guard);

  const callApi = async (request: http.IncomingMessage, pathname: string): Promise<Answer> => {
    const [isApi, id] = /^\/conversations(?:\/([\w-]+))?$/.exec(pathname) ?? [];
    if (!isApi) return [404, { error: 'Not found.' }];
    if (!guard.accepts(/^Bearer (.+)/i.exec(request.headers.authorization ?? '')?.[1])) {
      return [401, { error: 'Send the token as "Authorization: Bearer TOKEN".' }];
    }
    if (request.method !== (id ? 'GET' : 'POST')) return [405, { error: `Use ${id ? 'GET' : 'POST'}.` }];
    return id ? describeConversation(agent, conversations, id) : startConversation(conversations, request);
  };
  const respond = async (request: http.IncomingMessage, response: http.ServerResponse): Promise<void> => {
    const send = (status: number, type: string, body: string | Buffer): void =>
      void response.writeHead(status, { ...HEADERS, 'content-type': type }).end(body);
    if (!guard.admits(request))
      return send(403, 'text/plain', 'This host or origin is not allowed. See --allow-host.\n');
    const [pathname = ''] = (request.url ?? '').split('?');
    const asset = await assetAt(pathname);
    if (asset) return send(200, asset.type, asset.body);
    const [status, body] = await callApi(request, pathname).catch((error: unknown): Answer => [
      400,
      { error: messageOf(error) },
    ]);
    send(status, 'application/json', `${JSON.stringify(body)}\n`);
  };

  const server = http.createServer((request, response) => void respond(request, response));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const verifyClient = ({ req }: { req: http.IncomingMessage }): boolean => guard.admits(req);
  const sockets = new WebSocketServer({ server, verifyClient, maxPayload: MAX_MESSAGE_BYTES });
  sockets.on('connection', (socket) => pages.welcome(socket));
  const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
  // After the #, the token is in no request line and so in no log.
  process.stdout.write(`http://localhost:${(server.address() as AddressInfo).port}/#token=${guard.token}\n`);
  process.stderr.write(
    `Serving ${agent.paths.folder}. Whoever has that address can run commands as you. Ctrl+C stops.\n`,
  );

  await stopped;
  for (const socket of sockets.clients) socket.terminate();
  server.close();
  server.closeAllConnections();
  await conversations.closeAll();
  return 0;
}

function parseOptions(args: string[]): { help?: boolean; port: number; allowedHosts: string[] } {
  try {
    const { values } = parseArgs({
      args,
      options: {
        port: { type: 'string', default: '0' },
        'allow-host': { type: 'string', multiple: true, default: [] },
        help: { type: 'boolean', short: 'h' },
      },
    });
    const port = Number(values.port);
    if (!/^\d+$/.test(values.port) || port > 65535)
      throw new Error(`--port takes a number up to 65535, not "${values.port}".`);
    const allowedHosts = values['allow-host'].map((name) => name.toLowerCase());
    // A whole address would never match, and every request would be refused.
    const address = allowedHosts.find((name) => /\/|:\d+$/.test(name));
    if (address) throw new Error(`--allow-host takes a host name, with no scheme or port; not "${address}".`);
    return { help: values.help, port, allowedHosts };
  } catch (error) {
    throw new UsageError(messageOf(error).replace(/\.?$/, '.'));
  }
}
