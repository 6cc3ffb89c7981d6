import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { messageOf, UsageError } from '../runtime/errors.js';
import { Config } from './config.js';
import { parseSettings, settingsText } from './settings-file.js';

export type SourcesEdit = { add: object } | { remove: string };

/** Changes the list of sources in a config file, and keeps its comments. Nothing is written unless the result is valid. */
export async function editSources(path: string, edit: SourcesEdit): Promise<Config> {
  const { isMap, isSeq, parseDocument, YAMLSeq } = await import('yaml');
  const document = parseDocument(existsSync(path) ? await settingsText(path) : '', { merge: true });
  const known = document.get('sources', true);
  const list = isSeq(known) ? known : new YAMLSeq();
  if (list !== known) {
    // Comments under an empty key belong to its null.
    list.commentBefore = (known as { comment?: string } | undefined)?.comment;
    document.set('sources', list);
  }
  if (list.items.length === 0) list.flow = false;
  if ('add' in edit) {
    list.add(document.createNode(edit.add));
  } else {
    const index = list.items.findIndex((item) => isMap(item) && String(item.get('name')).trim() === edit.remove);
    if (index < 0) throw new UsageError(`${path} does not list ${edit.remove}; remove it from the config that does`);
    list.delete(index);
  }

  const config = parseSettings(Config, document.toJS(), path);
  const text = path.endsWith('.json') ? `${JSON.stringify(document, null, 2)}\n` : document.toString({ lineWidth: 0 });
  await writeFile(path, text).catch((error) => {
    throw new UsageError(`cannot write ${path}: ${messageOf(error)}`);
  });
  return config;
}
