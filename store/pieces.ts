// Files are stored in pieces, each once, so that builds share whatever a deploy left unchanged.
import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import { Damage } from "./journal.ts";
import { query, queryOne, type Work } from "./sql.ts";

const MIN_BYTES = 2048;
const MAX_BYTES = 65_536;
/** With 13 bits to match, a piece has about 10 kB. */
const CUT_SHIFT = 32 - 13;
const GEARS = Int32Array.from({ length: 256 }, (_, byte) =>
  createHash("sha256").update(String(byte)).digest().readInt32LE(),
);

/**
 * Cuts where the last 32 bytes say so, and so an insertion changes only the piece that it falls in
 * (content-defined chunking, with a gear hash).
 */
function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  let [start, hash] = [0, 0];
  for (let end = 1; end <= bytes.length; end++) {
    hash = ((hash << 1) + GEARS[bytes[end - 1]]) | 0;
    const isCut = end - start >= MIN_BYTES && hash >>> CUT_SHIFT === 0;
    if (!isCut && end - start < MAX_BYTES && end < bytes.length) continue;
    yield bytes.subarray(start, end);
    start = end;
  }
}

function hashOf(piece: Uint8Array): string {
  return createHash("sha256").update(piece).digest("base64url").slice(0, 22);
}

/** Gives the hashes of the file's pieces, with spaces between. */
export function* writePieces(bytes: Uint8Array): Work<string> {
  const hashes: string[] = [];
  for (const piece of piecesOf(bytes)) {
    const hash = hashOf(piece);
    hashes.push(hash);
    if (yield* queryOne(`SELECT 1 FROM build_pieces WHERE hash = $1`, hash)) continue;
    const packed = gzipSync(piece).toString("base64");
    yield* query(`INSERT INTO build_pieces (hash, bytes) VALUES ($1, $2)`, hash, packed);
  }
  return hashes.join(" ");
}

/** Throws `Damage` unless every piece is as it was written. */
export function* readPieces(hashes: string): Work<Buffer> {
  const pieces: Buffer[] = [];
  for (const hash of hashes.split(" ").filter(Boolean)) {
    const text = `SELECT bytes::text AS bytes FROM build_pieces WHERE hash = $1`;
    const piece = unpacked((yield* queryOne<{ bytes: string }>(text, hash))?.bytes ?? "");
    if (!piece || hashOf(piece) !== hash) throw new Damage("a piece of the build is damaged");
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

function unpacked(text: string): Buffer | undefined {
  try {
    return gunzipSync(Buffer.from(text, "base64"), { maxOutputLength: MAX_BYTES });
  } catch {
    return undefined;
  }
}

/** Deletes the pieces that no file has. */
export function* sweepPieces(): Work {
  const files = yield* query<{ pieces: string }>(`SELECT DISTINCT pieces FROM build_files`);
  const used = new Set(files.flatMap(({ pieces }) => pieces.split(" ")));
  for (const { hash } of yield* query<{ hash: string }>(`SELECT hash FROM build_pieces`)) {
    if (!used.has(hash)) yield* query(`DELETE FROM build_pieces WHERE hash = $1`, hash);
  }
}
