// Writes schemas/*.avsc from the events' definitions. A test fails while they differ.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { schemaFiles } from '../dist/topology/schemas.js';

for (const file of readdirSync('schemas')) if (file.endsWith('.avsc')) rmSync(`schemas/${file}`);
for (const [file, text] of schemaFiles()) writeFileSync(`schemas/${file}`, text);
