import { hash32 } from '../hash.js';

const BITS = 2 ** 23;

/** Knows for sure of most keys that they were never added. As it fills it only knows less. */
export class KeyFilter {
  private bits: Uint8Array | null = null;

  add(key: string): void {
    const bit = bitOf(key);
    this.bits ??= new Uint8Array(BITS / 8);
    this.bits[bit >>> 3] = (this.bits[bit >>> 3] as number) | (1 << (bit & 7));
  }

  lacks(key: string): boolean {
    if (!this.bits) return true;
    const bit = bitOf(key);
    return ((this.bits[bit >>> 3] as number) & (1 << (bit & 7))) === 0;
  }
}

function bitOf(key: string): number {
  return (hash32(key) >>> 1) % BITS;
}
