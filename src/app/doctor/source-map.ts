import { resolve } from 'node:path';
import { DEFAULT_POLICY } from '../../control/in-force.js';
import { archiveFiles } from '../../services/archive/files.js';
import { gigabytes } from '../../source-map/probe/bytes.js';
import { bigQueryCost } from '../map/estimate.js';
import type { Check, Patient } from './check.js';

export function mapChecks({ config: { map }, configFolder, now }: Patient): Check[] {
  const { archive, bigquery } = map;
  const files = async (folder: string) => `${(await archiveFiles(folder)).length} files in ${folder}`;
  async function dryRun() {
    const { bytes, refusal } = await bigQueryCost(map, DEFAULT_POLICY, now());
    if (refusal) throw new Error(refusal);
    return `a dry run passed; a build would read ${gigabytes(bytes)}`;
  }
  return [
    ...(archive ? [{ name: 'archive', run: () => files(resolve(configFolder, archive)) }] : []),
    ...(bigquery ? [{ name: 'bigquery', run: dryRun }] : []),
  ];
}
