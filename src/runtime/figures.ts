// Figures as the terminal, the replay's report and the web page all show them.

/** To three decimals at most. `toLocaleString` would make every command load the locale's data. */
export function number(value: number): string {
  return String(Number(value.toFixed(3))).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

export function plural(count: number, noun: string): string {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function percent(share: number, digits = 0): string {
  return `${(share * 100).toFixed(digits)}%`;
}

/** Small amounts keep enough digits to be told apart. */
export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}
