import { access, constants, mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { DeliveryConfig } from '../../config/deliveries.js';
import { boundedFetch } from '../http.js';
import { failureOf } from './index.js';
import { Paperclip } from './paperclip.js';
import { type Means, urlOf } from './post.js';
import { signerOf } from './webhook.js';

/** Goes as far as it can without delivering anything. */
export function checkDelivery(config: DeliveryConfig, means: Means): Promise<string> {
  return tryOut(config, means).catch((error) => Promise.reject(new Error(failureOf(error).reason)));
}

async function tryOut(config: DeliveryConfig, means: Means): Promise<string> {
  if (config.type === 'paperclip') {
    await new Paperclip(config, means).check();
    return 'its issues can be read';
  }
  if (config.type === 'digest') {
    const folder = resolve(means.configFolder, config.folder);
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
    return `${folder} can be written`;
  }
  if (config.type === 'webhook') signerOf(config, means.env);
  // Some receivers act on any request to the hook itself.
  const { origin, host } = new URL(urlOf(config, means.env));
  await boundedFetch(origin, { method: 'HEAD', redirect: 'manual', signal: means.stop });
  return `${host} answers; only a delivery tries the hook itself`;
}
