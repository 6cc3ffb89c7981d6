import fc from 'fast-check';
import { expect, it } from 'vitest';
import { framer } from '../../src/runtime/kafka/frames.js';

function framed(body: Uint8Array) {
  const frame = Buffer.concat([Buffer.alloc(4), body]);
  frame.writeUInt32BE(body.length);
  return frame;
}

it('gives whole responses, wherever the chunks end', () => {
  fc.assert(
    fc.property(
      fc.array(fc.uint8Array()),
      fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }),
      (bodies, sizes) => {
        const frames = [];
        const take = framer((frame) => frames.push(frame));
        const bytes = Buffer.concat(bodies.map(framed));
        for (let at = 0, turn = 0; at < bytes.length; ) take(bytes.subarray(at, (at += sizes[turn++ % sizes.length])));
        expect(frames).toEqual(bodies.map(framed));
      },
    ),
  );
});

it('gives a response that is larger than it sets aside at first', () => {
  const frame = framed(Buffer.alloc(65 * 1024 * 1024, 'abc'));
  const frames = [];
  framer((each) => frames.push(each))(frame);
  expect(frames.map((each) => each.equals(frame))).toEqual([true]);
});
