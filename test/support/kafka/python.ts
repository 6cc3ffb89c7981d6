import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, run } from './java.js';

const VERSION = '2.12.2';

/** A Python that has confluent-kafka, and so librdkafka. It is installed once for each machine. */
export async function pythonWithKafka() {
  const home = join(CACHE, `confluent-kafka-${VERSION}`);
  if (!existsSync(join(home, 'ready'))) {
    await run('python3', ['-m', 'venv', home]);
    await run(join(home, 'bin/pip'), ['install', '--quiet', `confluent-kafka[avro]==${VERSION}`]);
    writeFileSync(join(home, 'ready'), '');
  }
  return join(home, 'bin/python');
}
