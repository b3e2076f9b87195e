import path from 'node:path';
import { AnthropicBedrock } from '@anthropic-ai/bedrock-sdk';
import { messageOf } from '../../../protocol/wording';
import { userHome } from '../../../store/home';
import { clientOptions, modelThrough, type Dialect } from '../anthropic';
import { isOn } from '../environment';
import type { Model } from '../model';
import { refuseServerTools } from '../plain';
import { cloudDialect, missing } from './cloud';

interface AwsCredentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

const RENEWAL_MARGIN_MS = 300_000;
/** Bedrock has the current version of the API only from Claude 4.7 on. */
const OLDER_MODEL = /claude-(3|[a-z]+-4-([0-6]\b|\d{8}))/;

export function bedrockModel(env: NodeJS.ProcessEnv): Model {
  const awsRegion = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1';
  const apiKey = env.AWS_BEARER_TOKEN_BEDROCK?.trim() || null;
  const credentials = credentialsFrom(env, awsRegion);
  const client = new AnthropicBedrock({
    ...clientOptions(),
    awsRegion,
    apiKey,
    baseURL: env.ANTHROPIC_BEDROCK_BASE_URL || `https://bedrock-runtime.${awsRegion}.amazonaws.com`,
    skipAuth: isOn(env.CLAUDE_CODE_SKIP_BEDROCK_AUTH),
    providerChainResolver: () => Promise.resolve(credentials),
  });
  // A request from one of these areas stays in it.
  const area = /^(us-gov|us|eu)-/.exec(awsRegion)?.[1] ?? 'global';
  const common = cloudDialect(env, (id) => `${area}.anthropic.${id}`);
  const dialect: Dialect = (request) => {
    refuseServerTools(request, 'Amazon Bedrock');
    const { info, body } = common(request);
    return { info, body: OLDER_MODEL.test(info.id) ? { ...body, anthropic_version: 'bedrock-2023-05-31' } : body };
  };
  return modelThrough(client, dialect, apiKey ?? undefined);
}

/** In place of the SDK's own search, which reads the process's environment and then asks a metadata address. */
function credentialsFrom(env: NodeJS.ProcessEnv, region: string): () => Promise<AwsCredentials> {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  let held: AwsCredentials | undefined;
  return async () => {
    if (accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN };
    if (held?.expiration && held.expiration.getTime() > Date.now() + RENEWAL_MARGIN_MS) return held;
    const { fromIni } = await import('@aws-sdk/credential-providers');
    const read = fromIni({
      profile: env.AWS_PROFILE || 'default',
      filepath: env.AWS_SHARED_CREDENTIALS_FILE || path.join(userHome(env), '.aws', 'credentials'),
      configFilepath: env.AWS_CONFIG_FILE || path.join(userHome(env), '.aws', 'config'),
      ignoreCache: true,
      clientConfig: { region },
    });
    held = await read().catch((error: unknown) =>
      missing(`Bedrock needs AWS_PROFILE, AWS access keys or AWS_BEARER_TOKEN_BEDROCK. ${messageOf(error)}`),
    );
    return held;
  };
}
