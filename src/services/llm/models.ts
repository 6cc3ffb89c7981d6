import type { LlmConfig } from '../../config/llm.js';
import { messageOf } from '../../runtime/errors.js';
import { redact } from '../redact.js';
import { clientFor, type Variables } from './client.js';

/** Asks for the list of models, which is free. A local server may answer to a name that it does not list. */
export async function checkModels(config: LlmConfig, variables: Variables, stop: AbortSignal) {
  const client = clientFor(config, variables);
  if (typeof client === 'string') throw new Error(client);
  const { host } = new URL(client.baseURL);
  try {
    const { data } = await client.models.list({ signal: stop });
    const isListed = data.some(({ id }) => id === config.model);
    return isListed ? `${host} has ${config.model}` : { skipped: `${host} answers, but does not list ${config.model}` };
  } catch (error) {
    if ((error as { status?: number }).status === 404)
      return {
        skipped: `${host} answers, but lists no models; check that the base URL ends as it should, often in /v1`,
      };
    throw new Error(`${host}: ${redact(messageOf(error), [client.apiKey])}`);
  }
}
