import * as z from 'zod';

/** A group of settings. Each has a default, so a policy file names only what it changes. */
export function section<Shape extends Record<string, z.ZodDefault | z.ZodPrefault>>(shape: Shape) {
  const settings = z.strictObject(shape);
  return settings.prefault({} as z.input<typeof settings>);
}

const TEN_YEARS_DAYS = 3650;

export const days = z.number().min(0).max(TEN_YEARS_DAYS);
export const hours = z
  .number()
  .min(0)
  .max(TEN_YEARS_DAYS * 24);
export const fraction = z.number().min(0).max(1);
