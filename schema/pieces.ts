const SHORTEST = 64;
const LONGEST = 192;
/** Each character shifts the hash by one bit, so it depends on only so many. */
const HASHED = 32;

/**
 * Cuts a text where the hash of the last few characters is least. The cuts so follow the content,
 * and an edit that shifts the rest of the text changes only the pieces around it.
 */
export function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = text.length - start > LONGEST ? cutAfter(text, start) : text.length;
    pieces.push(text.slice(start, end));
    start = end;
  }
  return pieces;
}

function cutAfter(text: string, start: number): number {
  let cut = start;
  let least = 0x7fff_ffff;
  for (let at = start + SHORTEST - HASHED, hash = 0; at < start + LONGEST; at++) {
    hash = ((hash << 1) + Math.imul(text.charCodeAt(at), 0x9e37_79b1)) | 0;
    if (at < start + SHORTEST || hash > least) continue;
    least = hash;
    cut = at;
  }
  return cut;
}
