import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { modelInfo } from '../../../src/protocol/models';
import { FAKE_KEY } from '../../fake/server';
import { startAgent, startProject } from '../../support/agent';
import { runCommand } from '../../support/command';
import { writeFiles } from '../../support/scratch';
import { serve } from './serve';

/** One message of AWS's binary event stream. */
function frame(event) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const headers = Buffer.concat(
    Object.entries({ ':event-type': 'chunk', ':message-type': 'event' }).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const payload = Buffer.from(JSON.stringify({ bytes: btoa(JSON.stringify(event)) }));
  const prelude = Buffer.concat([word(16 + headers.length + payload.length), word(headers.length)]);
  const message = Buffer.concat([prelude, word(crc32(prelude)), headers, payload]);
  return Buffer.concat([message, word(crc32(message))]);
}

function bedrockReply(response) {
  const events = [
    { type: 'message_start', message: { usage: { input_tokens: 1 } } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Hello.' } },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' });
  response.end(Buffer.concat(events.map(frame)));
}

/** One turn, with what holds for every cloud. Gives the request. */
async function exchange(server, options) {
  const { turn, items, notices, fake } = await startAgent(options);
  await turn();
  expect([notices(), items('reply')[0].text, fake.requests]).toEqual([[], 'Hello.', []]);
  expect(server.headers()).not.toMatch(new RegExp(`stray|${FAKE_KEY}`));
  const [request] = server.seen;
  expect(request.body.cache_control).toBeUndefined();
  expect(request.body.messages.at(-1).content.at(-1).cache_control).toMatchObject({ type: 'ephemeral' });
  return request;
}

const bedrock = ({ url }) => ({
  CLAUDE_CODE_USE_BEDROCK: '1',
  ANTHROPIC_BEDROCK_BASE_URL: url,
  AWS_REGION: 'eu-west-1',
});
const vertex = ({ url }) => ({
  CLAUDE_CODE_USE_VERTEX: '1',
  ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
  ANTHROPIC_VERTEX_PROJECT_ID: 'shop',
  CLOUD_ML_REGION: 'global',
});

test.each([
  [
    'keys',
    { AWS_ACCESS_KEY_ID: 'ENVKEY', AWS_SECRET_ACCESS_KEY: 's' },
    /^AWS4-HMAC-SHA256 Credential=ENVKEY\/\d+\/eu-west-1/,
  ],
  ['a profile', { AWS_PROFILE: 'work' }, /Credential=FILEKEY\//],
  ['a token', { AWS_BEARER_TOKEN_BEDROCK: 'given' }, /^Bearer given$/],
])('Bedrock, with %s', async (_, env, authorization) => {
  const server = await serve({ replies: [bedrockReply] });
  const homeFiles = { '.aws/credentials': '[work]\naws_access_key_id = FILEKEY\naws_secret_access_key = s\n' };
  const { url, headers, body } = await exchange(server, { env: { ...bedrock(server), ...env }, homeFiles });
  expect(url).toBe('/model/eu.anthropic.claude-opus-5-6/invoke-with-response-stream');
  expect(headers.authorization).toMatch(authorization);
  expect(body).toMatchObject({ anthropic_version: '2026-10-21', thinking: { type: 'adaptive' } });
});

test('Bedrock takes a pinned model, and an older one gets the older version of the API', async () => {
  const server = await serve({ replies: [bedrockReply] });
  const pinned = 'us.anthropic.claude-haiku-4-5-20251001-v1:0';
  const env = { ...bedrock(server), CLAUDE_CODE_SKIP_BEDROCK_AUTH: '1', ANTHROPIC_DEFAULT_HAIKU_MODEL: pinned };
  const { url, body } = await exchange(server, { env, model: 'haiku' });
  expect(url).toContain(pinned);
  expect(body).toMatchObject({ anthropic_version: 'bedrock-2023-05-31', thinking: { type: 'enabled' } });
});

test('Vertex', async () => {
  const server = await serve();
  const { url } = await exchange(server, { env: { ...vertex(server), CLAUDE_CODE_SKIP_VERTEX_AUTH: '1' } });
  expect(url).toBe('/v1/projects/shop/locations/global/publishers/anthropic/models/claude-opus-5-6:streamRawPredict');
});

test('Foundry, chosen in the settings', async () => {
  const server = await serve();
  const env = {
    CLAUDE_CODE_USE_FOUNDRY: 1,
    ANTHROPIC_FOUNDRY_BASE_URL: server.url,
    ANTHROPIC_FOUNDRY_API_KEY: 'azure',
  };
  expect(await exchange(server, { settings: { env } })).toMatchObject({
    url: '/v1/messages',
    headers: { 'x-api-key': 'azure' },
    body: { model: 'claude-opus-5-6' },
  });
});

test('each cloud signs in and answers in the built command', async () => {
  const server = await serve({ replies: [bedrockReply] });
  const grant = (response) =>
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"access_token":"granted"}');
  const tokens = await serve({ replies: [grant] });
  const project = await startProject({
    homeFiles: { '.aws/credentials': '[default]\naws_access_key_id = FILEKEY\naws_secret_access_key = s\n' },
  });
  writeFiles(project.home, {
    identity: 'who-i-am',
    '.config/gcloud/application_default_credentials.json': {
      type: 'external_account',
      audience: 'tests',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: tokens.url,
      credential_source: { file: `${project.home}/identity` },
    },
  });
  for (const env of [
    bedrock(server),
    vertex(server),
    { REDLINE_PROVIDER: 'foundry', ANTHROPIC_FOUNDRY_BASE_URL: server.url, ANTHROPIC_FOUNDRY_API_KEY: 'azure' },
  ])
    expect(await runCommand(project, ['-p', 'Hi'], { env })).toEqual({ code: 0, stdout: 'Hello.\n', stderr: '' });
  expect(server.seen[1].headers.authorization).toBe('Bearer granted');
});

test.each([
  [/Bedrock needs AWS_PROFILE/, bedrock],
  [/Vertex needs "gcloud auth/, vertex],
  [/Foundry needs/, ({ url }) => ({ REDLINE_PROVIDER: 'foundry', ANTHROPIC_FOUNDRY_BASE_URL: url })],
])('without credentials nothing is sent or retried: %s', async (message, envFor) => {
  const server = await serve();
  const { turn, notices } = await startAgent({ env: envFor(server) });
  await turn();
  expect([notices(), server.seen]).toEqual([[expect.stringMatching(message)], []]);
});

test.each([
  ['global.anthropic.claude-sonnet-5-6', 'Sonnet 5.6'],
  ['arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-opus-4-6-v1', 'Opus 4.6'],
  ['claude-haiku-4-5@20251001', 'Haiku 4.5'],
])('%s is known as %s', (id, name) => {
  expect(modelInfo(id)).toMatchObject({ id, name });
});
