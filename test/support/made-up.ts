import { hash } from 'node:crypto';

/** A made-up signal that no gate takes for another. Its title starts with its name. */
export function distinct(name: string, fields: object = {}) {
  const words =
    hash('sha256', name)
      .replace(/\d/g, (digit) => 'ghijklmnop'[Number(digit)])
      .match(/.{8}/g) ?? [];
  return {
    source: 'blog',
    url: `https://example.com/${name}`,
    title: `${name} ${words.slice(0, 3).join(' ')}`,
    ...fields,
  };
}

export const manyDistinct = (count: number, prefix: string, fieldsOf = (_index: number) => ({})) =>
  Array.from({ length: count }, (_, index) => distinct(`${prefix}${index}`, fieldsOf(index)));

export const nameIn = (title?: string | null) => title?.split(' ')[0];

/** One that its producer has analysed. */
export const scored = (name: string, icpScore: number, fields: object = {}) =>
  distinct(name, { analysis: { icpScore, brief: `A brief of ${name}.`, techStackTags: ['go'] }, ...fields });
