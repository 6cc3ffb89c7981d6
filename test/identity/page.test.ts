import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseUrl } from '../../src/identity/page.js';

const textOf = (pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 });
const host = textOf(['a', 'com', 'a.', 'b.', '.', '-', '1', '0x', 'xn--', 'A', ':80', '_']);
const path = textOf(['/', '/', 'a', 'B', '.', '..', '~', '@', '+', '-', '%2e', '\\', '?', '#', ' ', '\n']);

it('reads a link as the standard parser does', () => {
  let accepted = 0;
  fc.assert(
    fc.property(host, fc.constantFrom('', '.org', '.org/'), path, (...parts) => {
      const link = `https://${parts.join('')}`;
      const url = URL.parse(link);
      if (url) accepted++;
      const { hostname, port, pathname, search, hash } = url ?? {};
      expect(parseUrl(link)).toEqual(url && { hostname, port, pathname, search, hash });
    }),
    { numRuns: 20_000 },
  );
  expect(accepted).toBeGreaterThan(10_000);
});
