// Writes schemas/*.avsc from the events' definitions. With --release, also files them under this version for good.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { avroSchemaOf } from '../dist/src/runtime/schema/avro-schema.js';
import { TOPICS } from '../dist/topology/stages.js';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const folders = ['schemas'];
if (process.argv.includes('--release')) {
  folders.push(`schemas/released/${version}`);
  // Fails if that version is there already: stored records depend on it.
  mkdirSync(folders[1]);
}

for (const file of readdirSync('schemas')) if (file.endsWith('.avsc')) rmSync(`schemas/${file}`);
for (const { definition } of TOPICS) {
  const text = `${JSON.stringify(avroSchemaOf(definition), null, 2)}\n`;
  for (const folder of folders) writeFileSync(`${folder}/${definition.meta().title}.avsc`, text);
}
