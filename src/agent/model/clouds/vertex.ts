import path from 'node:path';
import { AnthropicVertex } from '@anthropic-ai/vertex-sdk';
import { GoogleAuth, PassThroughClient, type AuthClient } from 'google-auth-library';
import { messageOf } from '../../../protocol/wording';
import { userHome } from '../../../store/home';
import { clientOptions, modelThrough } from '../anthropic';
import { isOn } from '../environment';
import type { Model } from '../model';
import { cloudDialect, missing } from './cloud';

export async function vertexModel(env: NodeJS.ProcessEnv): Promise<Model> {
  const projectId =
    env.ANTHROPIC_VERTEX_PROJECT_ID || env.GOOGLE_CLOUD_PROJECT || missing('Vertex needs ANTHROPIC_VERTEX_PROJECT_ID.');
  const client = new AnthropicVertex({
    ...clientOptions(),
    projectId,
    region: env.CLOUD_ML_REGION || missing('Vertex needs CLOUD_ML_REGION, such as "global".'),
    baseURL: env.ANTHROPIC_VERTEX_BASE_URL || null,
    authClient: isOn(env.CLAUDE_CODE_SKIP_VERTEX_AUTH) ? new PassThroughClient() : await signIn(env, projectId),
  });
  return modelThrough(
    client,
    cloudDialect(env, (id) => id.replace(/-(\d{8})$/, '@$1')),
  );
}

/** Names the file, since the library's own search reads the process's environment and then asks a metadata address. */
function signIn(env: NodeJS.ProcessEnv, projectId: string): Promise<AuthClient> {
  const gcloud = env.CLOUDSDK_CONFIG || path.join(env.APPDATA || path.join(userHome(env), '.config'), 'gcloud');
  const keyFilename = env.GOOGLE_APPLICATION_CREDENTIALS || path.join(gcloud, 'application_default_credentials.json');
  const auth = new GoogleAuth({ keyFilename, projectId, scopes: 'https://www.googleapis.com/auth/cloud-platform' });
  return auth.getClient().catch((error: unknown) => {
    // A parser's complaint would quote the key.
    const cause = error instanceof SyntaxError ? `${keyFilename} is not JSON` : messageOf(error);
    return missing(`Vertex needs "gcloud auth application-default login" or GOOGLE_APPLICATION_CREDENTIALS: ${cause}.`);
  });
}
