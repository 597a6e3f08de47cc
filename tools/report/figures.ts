/** Three significant digits, but a whole number keeps all of its own: 0.482, 12.3, 45,900. */
export function figure(value: number): string {
  const digits =
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en-US", digits);
}

export function byteSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${figure(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}
