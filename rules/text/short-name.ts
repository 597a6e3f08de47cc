/** The blocks of Hebrew, Arabic and the other scripts that run from right to left, and their mark. */
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const MAX_LETTERS = 24;

/**
 * A name for a sentence that runs from left to right. It cannot reorder the words around it, and
 * is cut to `most` letters. A number at its end stays, since that may be all that tells it apart.
 */
export function shortName(name: string, most = MAX_LETTERS): string {
  const short = name.length > most ? cutTo(most, name) : name;
  return RIGHT_TO_LEFT.test(short) ? `\u2068${short}\u2069` : short;
}

function cutTo(most: number, name: string): string {
  const letters = Array.from(new Intl.Segmenter().segment(name), ({ segment }) => segment);
  if (letters.length <= most) return name;
  const number = / \d{1,3}$/.exec(name)?.[0] ?? "";
  const start = letters.slice(0, Math.max(1, most - 1 - number.length)).join("");
  return `${start.trimEnd()}…${number}`;
}
