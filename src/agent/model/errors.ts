import { APIConnectionError, APIError, CredentialsError } from '@anthropic-ai/sdk/core/error';
import { messageOf, shortened } from '../../protocol/wording';
import { ModelError, type HistoryFault } from './model';

const TRANSIENT_TYPES = ['overloaded_error', 'api_error', 'timeout_error', 'rate_limit_error'];

export function toModelError(error: unknown, baseUrl: string, secret?: string): ModelError {
  if (error instanceof ModelError) return error;
  // The cloud SDKs report a failed sign-in as a failed connection.
  if (error instanceof Error && error.cause instanceof ModelError) return error.cause;
  const { origin } = new URL(baseUrl);
  // A gateway may quote the key back in its complaint.
  const safe = (text: string): string => shortened(secret ? text.replaceAll(secret, '[key]') : text, 500);
  if (error instanceof APIConnectionError) {
    if (rootCause(error) === 'unexpected redirect')
      return new ModelError(
        `${origin} redirects elsewhere, and the key does not follow. Set the new address.`,
        'rejected',
      );
    return new ModelError(`Could not reach ${origin}: ${safe(rootCause(error))}.`, 'transient');
  }
  if (error instanceof CredentialsError)
    return new ModelError(`Could not sign in to ${origin}: ${safe(messageOf(error))}`, 'credentials');
  if (!(error instanceof APIError))
    return new ModelError(`The reply broke off: ${safe(rootCause(error))}.`, 'transient');
  const { status, headers, type, errorCode, apiMessage, message } = error as APIError;
  const said = safe(apiMessage ?? message).replace(/\.?\s*$/, '.');
  if (status === 401) return new ModelError(`${origin} did not accept the API key: ${said}`, 'credentials');
  if (errorCode === 'enforced_spend_limit_reached')
    return new ModelError(`The spend limit is reached: ${said}`, 'rejected');
  const transient =
    status === undefined ? TRANSIENT_TYPES.includes(type ?? '') : [408, 409, 429].includes(status) || status >= 500;
  if (!transient || headers?.get('x-should-retry') === 'false') {
    const hint = /retention/i.test(said) ? ' Opus 5.5 (claude-opus-5-5) needs no data retention.' : '';
    return new ModelError(
      `The request was refused${status ? ` (${status})` : ''}: ${said}${hint}`,
      'rejected',
      undefined,
      historyFault(error as APIError),
    );
  }
  const summary =
    type === 'rate_limit_error' || status === 429
      ? 'The rate limit is reached'
      : type === 'overloaded_error' || status === 529
        ? 'The service is overloaded'
        : 'The service failed';
  return new ModelError(`${summary}${status ? ` (${status})` : ''}: ${said}`, 'transient', retryAfterMs(headers));
}

function historyFault({ status, apiMessage, errorCode, details }: APIError): HistoryFault | undefined {
  const said = apiMessage ?? '';
  if (status === 413) return { kind: 'size' };
  if (status !== 400) return undefined;
  if (/prompt is too long|context (length|window|size|limit)/i.test(said)) return { kind: 'length' };
  if (/signature|bound to a different conversation|thinking.*cannot be modified/i.test(said))
    return { kind: 'signature' };
  if (!/media|image/.test(errorCode ?? '') && !/\b(images?|pdf|document)\b/i.test(said)) return undefined;
  const named = [...`${JSON.stringify(details)} ${said}`.matchAll(/messages\W+(\d+)/g)].map(([, index]) =>
    Number(index),
  );
  return { kind: 'media', inMessages: named.length > 0 ? named : undefined };
}

function rootCause(error: unknown): string {
  const inner =
    error instanceof AggregateError ? (error.errors[0] as unknown) : error instanceof Error ? error.cause : undefined;
  return inner ? rootCause(inner) : messageOf(error).replace(/\.$/, '');
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const candidates = [
    parseFloat(headers?.get('retry-after-ms') ?? ''),
    Number(after || NaN) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return candidates.find((milliseconds) => milliseconds >= 0);
}
