import { once } from 'node:events';
import http from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { call, say } from '../fake/server';
import { eventually, startAgent } from '../support/agent';

async function startSite(pages = {}) {
  const asked = [];
  const server = http.createServer(({ url, headers }, response) => {
    asked.push({ url, headers });
    const send = (type, body) => response.writeHead(200, { 'content-type': type }).end(body);
    const redirect = (location) => response.writeHead(302, { location }).end();
    const routes = {
      '/page': () =>
        send(
          'text/html',
          Buffer.from(
            '<meta charset="windows-1252"><script>hidden()</script><h1>Café</h1><a href="/b">B</a>',
            'latin1',
          ),
        ),
      '/near': () => redirect('/page'),
      '/away': () => redirect(`http://localhost:${server.address().port}/page`),
      '/file': () => redirect('file:///etc/hostname'),
      '/loop': () => redirect('/loop'),
      '/long': () => send('text/plain', `${'x'.repeat(50_000)}the end`),
      '/huge': () => send('text/plain', Buffer.alloc(6 * 2 ** 20, 'x')),
      '/zip': () => send('application/zip', 'PK'),
      '/silent': () => {},
    };
    if (pages[url]) return send(...pages[url]);
    (routes[url] ?? (() => response.writeHead(404).end()))();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.closeAllConnections(), server.close()));
  return {
    asked,
    fetching: (path, more?) => call('WebFetch', { url: `http://127.0.0.1:${server.address().port}${path}`, ...more }),
  };
}

describe('WebFetch', () => {
  const settings = { permissions: { allow: ['WebFetch(domain:127.0.0.1)'] } };

  test('it asks by domain, and gives Markdown in the right encoding', async () => {
    const { asked, fetching } = await startSite();
    const near = fetching('/near');
    const { send, prompt, answer, idle, fake, items, env } = await startAgent({ script: [near, 'Done.'] });
    send();
    expect((await prompt()).remember.rules).toEqual(['WebFetch(domain:127.0.0.1)']);
    expect(asked).toEqual([]);
    await answer('allow').then(idle);
    expect(fake.resultOf(near).text).toMatch(/\/page">\n# Café\n+\[B\]\(\/b\)\n<\/web_page>$/);
    expect(items('tool')[0].sources).toMatchObject([{ url: expect.stringMatching(/\/page$/) }]);
    expect(JSON.stringify(asked)).not.toContain(env.ANTHROPIC_API_KEY);
  });

  test.each([
    ['/away', {}, /another host.*localhost/],
    ['/file', {}, /not an http or https address/],
    ['/loop', {}, /more than 10 times/],
    ['/long', {}, /Go on with offset 50000/],
    ['/long', { offset: 50_000 }, /\nthe end\n/],
    ['/huge', {}, /larger than 5 MB/],
    ['/zip', {}, /application\/zip, not text/],
    ['/missing', {}, /404/],
  ])('%s %j', async (path, more, expected) => {
    const { asked, fetching } = await startSite();
    const made = fetching(path, more);
    const { turn, fake } = await startAgent({ settings });
    await turn(made);
    expect(fake.resultOf(made).text).toMatch(expected);
    expect(asked.filter(({ url }) => url !== path)).toEqual([]);
  });

  const META = '<meta charset="iso-8859-1"> café';
  const XML = '<?xml version="1.0" encoding="ISO-8859-2"?><a>';
  test.each([
    ['Markdown that quotes a meta tag', 'text/markdown', Buffer.from(META), META],
    ['JSON that quotes one', 'application/json', Buffer.from(`["<meta charset=koi8-r> é"]`), 'koi8-r> é"]'],
    ['XML that declares its encoding', 'application/xml', Buffer.from(`${XML}\xb3</a>`, 'latin1'), '<a>ł</a>'],
    ['a page in Windows-1252', 'text/html; charset=latin1', Buffer.from('<p>\x93caf\xe9\x94</p>', 'latin1'), '“café”'],
    ['UTF-8 with a damaged byte', 'text/plain', Buffer.from('caf\xc3\xa9 \xff', 'latin1'), 'café \ufffd'],
    ['Korean as Windows writes it', 'text/plain; charset=euc-kr', Buffer.from('c7d18c63', 'hex'), '한똠'],
    ['UTF-16 with its mark', 'text/plain', Buffer.from('\ufeffcafé', 'utf16le'), '\ncafé\n'],
    ['a page whose type is malformed', 'text', Buffer.from('café'), '\ncafé\n'],
  ])('it reads %s', async (_, type, bytes, expected) => {
    const made = (await startSite({ '/text': [type, bytes] })).fetching('/text');
    const { turn, fake } = await startAgent({ settings });
    await turn(made);
    expect(fake.resultOf(made).text).toContain(expected);
  });

  test('Stop ends a fetch that gets no answer', async () => {
    const { asked, fetching } = await startSite();
    const { send, handle, idle, items } = await startAgent({ settings, script: [fetching('/silent')] });
    send();
    await eventually(() => expect(asked).toHaveLength(1));
    await handle({ type: 'stop' }).then(idle);
    expect(items('tool')).toMatchObject([{ brief: 'stopped' }]);
  });
});

describe('WebSearch', () => {
  const settings = { permissions: { allow: ['WebSearch'] } };
  const searched = (content) => [
    { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'q' } },
    { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content },
    say('It says so.'),
  ];

  test('it runs in a request of its own, is paid for, and shows its sources', async () => {
    const searching = call('WebSearch', { query: 'preact signals', allowed_domains: ['example.com'] });
    const source = { title: 'Signals', url: 'https://example.com/signals' };
    const { turn, fake, items, conversation } = await startAgent({ settings });
    await turn(searching, searched([{ type: 'web_search_result', ...source, encrypted_content: 'x' }]));
    expect(fake.requests[1].body).toMatchObject({
      tools: [{ name: 'web_search', allowed_domains: ['example.com'] }],
      messages: [{}],
    });
    expect(fake.resultOf(searching).text).toContain('It says so.\n- Signals: https://example.com/signals');
    expect(items('tool')[0].sources).toEqual([source]);
    const { entries } = await conversation.parts.journal.log.load();
    expect(entries.find((entry) => entry.type === 'spent').usage.costUsd).toBeGreaterThan(0.01);
  });

  test.each([
    [searched({ type: 'web_search_tool_result_error', error_code: 'unavailable' }), /unavailable/],
    [{ status: 400, message: 'Web search is disabled' }, /disabled/],
    ['From memory.', /ran no search/],
  ])('a failure costs the call, not the conversation', async (reply, expected) => {
    const searching = call('WebSearch', { query: 'anything' });
    const { turn, fake } = await startAgent({ settings });
    await turn(searching, reply);
    expect(fake.resultOf(searching)).toMatchObject({ isError: true, text: expect.stringMatching(expected) });
  });
});
