import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { call } from '../../fake/server';
import { eventually } from '../../support/agent';
import { serveEverything, withServers } from './support';

/** An authorisation server on loopback, which lets a valid token through to server-everything. */
async function guarded(transport) {
  const upstream = await serveEverything(transport);
  const seen = { token: undefined, grants: [], headers: undefined, forgetsSession: false };
  let challenge;
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url, base);
    const json = (body, status = 200) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    switch (url.pathname) {
      case '/resource':
        return json({ resource: base, authorization_servers: [base] });
      case '/.well-known/oauth-authorization-server':
        return json({
          issuer: base,
          authorization_endpoint: `${base}/authorize`,
          token_endpoint: `${base}/token`,
          registration_endpoint: `${base}/register`,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
        });
      case '/register':
        return json({ ...JSON.parse(await text(request)), client_id: 'client' }, 201);
      case '/authorize': {
        const { code_challenge, redirect_uri, state } = Object.fromEntries(url.searchParams);
        challenge = code_challenge;
        return response.writeHead(302, { location: `${redirect_uri}?code=code&state=${state}` }).end();
      }
      case '/token': {
        const {
          grant_type,
          code_verifier = '',
          refresh_token,
        } = Object.fromEntries(new URLSearchParams(await text(request)));
        const proven = createHash('sha256').update(code_verifier).digest('base64url') === challenge;
        if (!proven && refresh_token !== 'refresh') return json({ error: 'invalid_grant' }, 400);
        seen.grants.push(grant_type);
        return json({ access_token: (seen.token = randomUUID()), token_type: 'Bearer', refresh_token: 'refresh' });
      }
    }
    const { method, headers } = request;
    seen.headers = headers;
    if (headers.authorization !== `Bearer ${seen.token}`)
      return response.writeHead(401, { 'www-authenticate': `Bearer resource_metadata="${base}/resource"` }).end();
    if (seen.forgetsSession && method === 'POST') return ((seen.forgetsSession = false), json({}, 404));
    const onward = http.request(upstream + request.url, { method, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on('error', () => {}).pipe(response);
    });
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const base = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => void server.close().closeAllConnections());
  return { base, seen };
}

const echo = () => call('mcp__s__echo', { message: 'hello' });

test.each([
  ['http', 'streamableHttp', '/mcp'],
  ['sse', 'sse', '/sse'],
])('signing in over %s is kept privately, renewed, and undone', { timeout: 60_000 }, async (type, transport, route) => {
  const { base, seen } = await guarded(transport);
  const headers = { 'x-team': '${TEAM}', 'x-other': 'a${NPM_TOKEN}${ANTHROPIC_API_KEY}' };
  const { reaches, manage, server, run, home, fake } = await withServers(
    { s: { type, url: base + route, headers } },
    { env: { TEAM: 'red', NPM_TOKEN: 'private' } },
  );
  await reaches('s', 'needsSignIn');
  expect(seen.headers).toMatchObject({ 'x-team': 'red', 'x-other': 'a' });
  await manage('s', 'signIn');
  const page = await eventually(() => new URL(server('s').signInUrl));
  expect((await fetch(`${page.searchParams.get('redirect_uri')}?code=old&state=old`)).status).toBe(400);
  await fetch(page);
  await reaches('s', 'connected');
  const folder = `${home}/.redline/secrets`;
  expect(fs.readdirSync(folder).map((name) => fs.statSync(`${folder}/${name}`).mode & 0o777)).toEqual([0o600]);

  await manage('s', 'reconnect');
  expect((await run(echo())).text).toBe('Echo: hello');
  seen.token = 'expired';
  expect((await run(echo())).text).toBe('Echo: hello');
  expect([...new Set(seen.grants)]).toEqual(['authorization_code', 'refresh_token']);
  expect(fake.whole()).not.toContain(seen.token);
  await manage('s', 'signOut');
  await reaches('s', 'needsSignIn');
  expect(fs.readdirSync(folder)).toEqual([]);
});

test('a wrong Authorization header is a failure, and a forgotten session is started again', async () => {
  const { base, seen } = await guarded('streamableHttp');
  seen.token = 'right';
  const using = (token) => ({ type: 'http', url: `${base}/mcp`, headers: { Authorization: `Bearer ${token}` } });
  const { reaches, server, run } = await withServers({ s: using('right'), wrong: using('wrong') });
  await reaches('wrong', 'failed');
  expect(server('wrong').error).toContain('401');
  await run(echo());
  seen.forgetsSession = true;
  expect((await run(echo())).text).toBe('Echo: hello');
});
