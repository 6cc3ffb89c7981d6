export const MAX_DEPTH = 64;
export const TOO_DEEP = `nested deeper than the limit of ${MAX_DEPTH} levels`;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whatever passes is safe to hand to `JSON.stringify` and other recursive code. */
export function isTooDeep(value: unknown, levels = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}
