// Loopback servers that note what is put on the wire.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { say } from '../fake/server';
import { streamReply } from '../fake/stream';

async function listen(server, host = '127.0.0.1') {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, host), 'listening');
  const close = () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  };
  return { port: server.address().port, close };
}

/** Answers a GET from `pages`, and a POST with the next of `replies`: blocks, or a function that writes the response. */
export async function startServer({ pages = {}, replies = [], tls = undefined } = {}) {
  const seen = [];
  const respond = async (request, response) => {
    const { method, url, headers } = request;
    if (method === 'OPTIONS') return response.writeHead(204).end();
    const raw = await text(request);
    seen.push({ method, url, headers, body: raw.startsWith('{') ? JSON.parse(raw) : raw });
    if (method === 'GET') {
      response.writeHead(pages[url] ? 200 : 404, { 'content-type': 'application/json' });
      return response.end(JSON.stringify(pages[url] ?? {}));
    }
    const content = replies.shift() ?? [say('Hello.')];
    if (typeof content === 'function') return content(response);
    const stop = content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn';
    await streamReply(response, { content, stop, model: 'any', usage: { input_tokens: 100 } });
  };
  // Like the real service, it offers HTTP/2.
  const server = tls ? http2.createSecureServer({ ...tls, allowHTTP1: true }, respond) : http.createServer(respond);
  const { port, close } = await listen(server);
  const posts = () => seen.filter(({ method }) => method === 'POST');
  return { port, url: `http://127.0.0.1:${port}`, seen, posts, replies, close };
}

/** A loopback address that no program takes for "this machine" by its name, so a proxy is asked for it. */
export const BEHIND_PROXY = '127.0.0.2';

/** Whatever host it is asked for, it connects to that port of 127.0.0.1. */
export async function startProxy() {
  const asked = [];
  const tunnels = [];
  const server = http.createServer((request, response) => {
    const { host, port, pathname } = new URL(request.url);
    asked.push(host);
    const { method, headers } = request;
    const onward = http.request({ host: '127.0.0.1', port, path: pathname, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward).on('error', () => response.destroy());
  });
  server.on('connect', (request, client) => {
    asked.push(request.url);
    const onward = net.connect(Number(request.url.split(':').at(-1)), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(onward).pipe(client);
      tunnels.push(client, onward);
    });
    onward.on('error', () => client.destroy());
    client.on('error', () => onward.destroy());
  });
  const { port, close } = await listen(server);
  /** As after a change of network, the tunnels that are open carry nothing more, and nobody is told. */
  const silence = () => tunnels.forEach((socket) => socket.unpipe());
  return { url: `http://127.0.0.1:${port}`, asked, silence, close };
}

/** A new authority, and a certificate from it for `BEHIND_PROXY`. */
export function makeCertificates(folder) {
  const make = (name, ...more) => {
    const files = ['-keyout', `${name}.key`, '-out', `${name}.pem`];
    const args = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '1', '-subj', `/CN=${name}`];
    execFileSync('openssl', [...args, ...files, ...more], { cwd: folder, stdio: 'pipe' });
  };
  make('authority');
  make('server', '-CA', 'authority.pem', '-CAkey', 'authority.key', '-addext', `subjectAltName=IP:${BEHIND_PROXY}`);
  const [key, cert] = ['server.key', 'server.pem'].map((name) => fs.readFileSync(path.join(folder, name)));
  return { authority: path.join(folder, 'authority.pem'), tls: { key, cert } };
}
