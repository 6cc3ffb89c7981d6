import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assign } from '../../src/runtime/kafka/assignment.js';

const bid = (fields = {}) => ({ process: 'a', isStandby: false, held: [], warm: [], ...fields });
const round = (bids, partitions = 4) => assign(bids, partitions);

it('sends partitions to where their stores are', () => {
  expect(round([bid({ warm: [1, 3] }), bid({ warm: [0, 2] })])).toEqual([
    [1, 3],
    [0, 2],
  ]);
});

it('gives a returning process the partitions it has stores for, once they are let go', () => {
  const [all, back] = [[0, 1, 2, 3], bid({ warm: [0, 2] })];
  expect(round([bid({ held: all, warm: all }), back])).toEqual([[1, 3], []]);
  expect(round([bid({ held: [1, 3], warm: all }), back])).toEqual([
    [1, 3],
    [0, 2],
  ]);
});

it('gives nothing to a passing command beside a deployment, or beside another at work', () => {
  const standby = (process, held = []) => bid({ process, isStandby: true, held });
  expect(round([standby('b'), bid()])).toEqual([[], [0, 1, 2, 3]]);
  expect(round([standby('b'), standby('c', [0, 1]), standby('c')])).toEqual([[], [0, 1], [2, 3]]);
});

it('reaches an even share in two rounds, never hands out what another holds, and then stays put', () => {
  const group = fc.tuple(
    fc.integer({ min: 1, max: 6 }),
    fc.array(fc.tuple(fc.nat(7), fc.nat(63)), { minLength: 1, maxLength: 16 }),
  );
  fc.assert(
    fc.property(group, ([members, partitions]) => {
      const where = (test) => partitions.flatMap((entry, partition) => (test(entry) ? [partition] : []));
      const bids = Array.from({ length: members }, (_, member) =>
        bid({ held: where(([holder]) => holder === member), warm: where(([, stores]) => stores & (1 << member)) }),
      );
      const after = (shares) =>
        round(
          bids.map((old, member) => ({ ...old, held: shares[member] })),
          partitions.length,
        );
      const first = round(bids, partitions.length);
      for (const [member, share] of first.entries()) {
        const elsewhere = where(([holder]) => holder !== member && holder < members);
        expect(share.filter((partition) => elsewhere.includes(partition))).toEqual([]);
      }
      const second = after(first);
      expect(second.flat().sort((a, b) => a - b)).toEqual([...partitions.keys()]);
      const sizes = second.map((share) => share.length);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
      expect(after(second)).toEqual(second);
    }),
    { numRuns: 2000 },
  );
});
