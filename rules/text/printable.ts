/** Control characters, and those that reorder the text around them. */
export const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/u;

/** Someone else's text, made safe for a terminal. */
export function printable(text: string): string {
  return text.replace(new RegExp(UNPRINTABLE, "gu"), "_");
}
