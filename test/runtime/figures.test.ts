import { expect, it } from 'vitest';
import { number } from '../../src/runtime/figures.js';

it.each([0, 999, 1000, -1_234_567, 1234.5, 0.123_456, 2 / 3])('shows %d as English does', (value) => {
  expect(number(value)).toBe(value.toLocaleString('en'));
});
