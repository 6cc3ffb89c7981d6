/** Never ends in half a surrogate pair, which could not be stored as it is. */
export function startOf(text: string, characters: number): string {
  return text.length > characters ? text.slice(0, characters).replace(/[\ud800-\udbff]$/, '') : text;
}

/** The start of a text on one line, with no control characters, and an ellipsis if there was more. */
export function lineOf(text: string, characters: number): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim();
  return line.length > characters ? `${startOf(line, characters - 1)}…` : line;
}
