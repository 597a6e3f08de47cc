/** Of the normal distribution, for 95%. */
const Z = 1.96;

/** A value with its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Share extends Estimate {
  count: number;
  of: number;
}

/** With Wilson's score interval, which stays right for few trials and near 0 or 1. */
export function shareOf(count: number, of: number): Share {
  if (of === 0) return { count, of, value: 0, low: 0, high: 1 };
  const value = count / of;
  const scale = 1 + Z ** 2 / of;
  const centre = (value + Z ** 2 / (2 * of)) / scale;
  const reach = (Z * Math.sqrt((value * (1 - value)) / of + Z ** 2 / (4 * of ** 2))) / scale;
  const [low, high] = [count === 0 ? 0 : centre - reach, count === of ? 1 : centre + reach];
  return { count, of, value, low, high };
}

/**
 * The mean of numbers from −1 to 1. Its interval counts one more of each extreme, so that a few
 * matches that all end alike do not look certain.
 */
export function leadOf(leads: number[]): Estimate {
  const padded = [...leads, -1, 1];
  const centre = meanOf(padded);
  const reach = Z * Math.sqrt(meanOf(padded.map((lead) => (lead - centre) ** 2)) / padded.length);
  const value = meanOf(leads);
  return {
    value,
    low: Math.max(-1, centre - reach),
    high: Math.min(1, Math.max(value, centre + reach)),
  };
}

export function meanOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}

export function percent(share: number): string {
  return `${Number((100 * share).toFixed(1))}%`;
}

/** Such as "58.5% (55.4–61.5)". */
export function shareText({ value, low, high }: Estimate): string {
  return `${percent(value)} (${percent(low).slice(0, -1)}–${percent(high).slice(0, -1)})`;
}
