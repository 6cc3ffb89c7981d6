import { identifyName } from '../../identity/subject.js';
import { UsageError } from '../../runtime/errors.js';
import type { SourceStatus } from './status.js';

/** By its exact name, else in any case, or a repo in any spelling. */
export function findSource(name: string, all: SourceStatus[]): SourceStatus | undefined {
  const folded = (text: string) => identifyName(text).subject.toLowerCase();
  const alike = all.filter(({ source }) => folded(source) === folded(name));
  return all.find(({ source }) => source === name) ?? alike.find(({ listedBy }) => listedBy) ?? alike[0];
}

export function sourceNamed(name: string, all: SourceStatus[]): SourceStatus {
  const found = findSource(name, all);
  if (!found) throw new UsageError(`there is no source named ${name}; \`sluice sources\` lists them`);
  return found;
}
