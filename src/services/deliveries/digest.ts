import { mkdir, open } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { DeliveryConfig } from '../../config/deliveries.js';
import type { Item } from '../../delivery/item.js';
import type { Means } from './post.js';
import { markdownOf } from './text.js';

/** Adds to the day's file, so notes made in it are kept. A mark after each card keeps a retry from adding it twice. */
export async function addToDigest(
  config: DeliveryConfig<'digest'>,
  items: Item[],
  date: string,
  means: Means,
): Promise<void> {
  const folder = resolve(means.configFolder, config.folder);
  await mkdir(folder, { recursive: true });
  const file = await open(join(folder, `${date}.md`), 'a+');
  try {
    const written = await file.readFile('utf8');
    const entries = items
      .filter((item) => !written.includes(markOf(item)))
      .map((item) => `\n## ${[...markdownOf(item), markOf(item)].join('\n\n')}\n`);
    await file.appendFile([written ? '' : `# Sluice digest, ${date}\n`, ...entries].join(''));
    await file.sync();
  } finally {
    await file.close();
  }
}

const markOf = ({ key }: Item) => `<!-- ${key} -->`;
