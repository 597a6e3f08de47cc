import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { z } from "zod";
import { canonicalJson, notPlain, throughJson } from "../data.ts";
import { hashOf } from "../digest.ts";
import { hashData, commitmentTo } from "../fairness.ts";
import { HALTS, LEVELS, SEMANTICS, type Entry, type Header } from "../journal.ts";
import type { Machine } from "../machine.ts";
import { complaint } from "../text/complaint.ts";
import { Refusal } from "../text/refusal.ts";
import type { FinalOutcome } from "../state.ts";

/** Format 2 has a header with `semantics`, which an earlier release would pass over. */
const FORMAT = 2;
/** The longest match, a day, at 120 ticks a second. */
const MAX_TICKS = 10_368_000;

/** How a match ended, as its server saw it. */
export interface Result {
  outcome: FinalOutcome;
  /** The hash of the final world. */
  world: string;
  /** The final shared view, if the match started and its rules could give one. */
  shared?: unknown;
}

export interface Replay {
  id: string;
  /** Milliseconds since 1970. */
  createdAt: number;
  header: Header;
  commitment: string;
  entries: Entry[];
  result: Result;
  /** The hash of the header and the entries. It shows an edit, but is not a signature. */
  digest: string;
}

export function resultOf(machine: Machine): Result {
  const { outcome, world, legacy } = machine.state;
  const result: Result = { outcome: outcome!, world: "" };
  try {
    result.world = hashData(legacy || !notPlain(world, "") ? world : hashOf(machine.rules, world));
    result.shared = throughJson(machine.view("public")?.shared);
  } catch {
    // The match may have been aborted for this very fault; its outcome must still be stored.
  }
  return result;
}

export function digestOf(header: Header, entries: readonly Entry[]): string {
  return hashData([header, entries]);
}

type Opening = Pick<Replay, "id" | "createdAt" | "header">;

/** JSON Lines: a line that opens the match, one for each entry, and one with the result. */
export class ReplayWriter {
  readonly #match: Opening;
  /** Takes in the text that `digestOf` hashes, an entry at a time. */
  readonly #digest = sha256.create();
  #comma = "";

  constructor(match: Opening) {
    this.#match = match;
    this.#digest.update(utf8ToBytes(`[${canonicalJson(match.header)},[`));
  }

  opening(): string {
    const { id, createdAt, header } = this.#match;
    const commitment = commitmentTo(header.secret);
    const format = header.semantics === undefined ? 1 : FORMAT;
    return `${JSON.stringify({ roomwright: format, id, createdAt, ...header, commitment })}\n`;
  }

  line(entry: Entry): string {
    this.#digest.update(utf8ToBytes(this.#comma + canonicalJson(entry)));
    this.#comma = ",";
    return `${JSON.stringify(entry)}\n`;
  }

  closing(result: Result): string {
    const digest = bytesToHex(this.#digest.update(utf8ToBytes("]]")).digest());
    return `${JSON.stringify({ type: "result", ...result, digest })}\n`;
  }
}

export function makeReplayFile(match: Omit<Replay, "commitment" | "digest">): string {
  const writer = new ReplayWriter(match);
  const lines = match.entries.map((entry) => writer.line(entry));
  return writer.opening() + lines.join("") + writer.closing(match.result);
}

const seat = z.int().min(0);
const inputValue = z.union([z.number(), z.boolean(), z.string(), z.null()]);
const stamp = { at: z.number().optional(), digest: z.int().optional() };

const openingShape = z.object({
  roomwright: z.int().min(1),
  id: z.string(),
  createdAt: z.number(),
  game: z.string(),
  version: z.int(),
  build: z.string().optional(),
  semantics: z.int().max(SEMANTICS, "it needs a newer Roomwright").optional(),
  options: z.unknown(),
  secret: z.string(),
  seed: z.string().optional(),
  commitment: z.string(),
});

export const changesShape = z.array(
  z.object({ path: z.array(z.string()), value: z.unknown().optional() }),
);

const entryShape: z.ZodType<Entry> = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("join"),
    player: z.string(),
    name: z.string(),
    bot: z.enum(LEVELS).optional(),
    data: z.unknown().optional(),
    http: z.literal(true).optional(),
    into: seat.optional(),
    ...stamp,
  }),
  z.object({ type: z.literal("rename"), seat, name: z.string(), ...stamp }),
  z.object({ type: z.literal("salt"), player: z.string(), salt: z.string(), ...stamp }),
  z.object({
    type: z.literal("start"),
    undo: z.literal(true).optional(),
    from: z
      .object({
        match: z.string(),
        step: z.int(),
        out: z.array(z.string().nullable()),
        state: z.looseObject({}),
      })
      .optional(),
    ...stamp,
  }),
  z.object({
    type: z.literal("move"),
    seat,
    move: z.unknown(),
    id: z.union([z.number(), z.string()]).optional(),
    ...stamp,
  }),
  z.object({ type: z.literal("timeout"), ...stamp }),
  z.object({
    type: z.literal("leave"),
    seat,
    reason: z.enum(["resigned", "away", "removed"]),
    ...stamp,
  }),
  z.object({ type: z.literal("finish"), ...stamp }),
  z.object({ type: z.literal("edit"), changes: changesShape, ...stamp }),
  z.object({ type: z.literal("undo"), seat, agree: z.boolean().optional(), ...stamp }),
  z.object({ type: z.literal("upgrade"), build: z.string(), ...stamp }),
  z.object({ type: z.literal("halt"), reason: z.enum(HALTS), ...stamp }),
  z.object({
    type: z.literal("ticks"),
    count: z.int().min(1),
    fields: z.array(z.string()),
    changes: z.array(z.tuple([z.int(), seat], z.array(inputValue))),
    ...stamp,
  }),
]);

const closingShape = z.object({
  type: z.literal("result", "the file is cut short: its last line is not the result"),
  outcome: z.object({
    winners: z.array(seat),
    reason: z.string(),
    scores: z.record(z.string(), z.number()).optional(),
    teams: z.array(z.array(seat)).optional(),
    ranks: z.record(z.string(), z.number()).optional(),
    halted: z.literal(true).optional(),
  }),
  world: z.string(),
  shared: z.unknown().optional(),
  digest: z.string(),
});

/** Throws a `Refusal` that names the first bad line. */
export function parseReplayFile(text: string, name = "replay"): Replay {
  const lines = text
    .split("\n")
    .map((line, index) => ({ text: line.trim(), number: index + 1 }))
    .filter((line) => line.text !== "");
  type Line = (typeof lines)[number];

  function json(line: Line): unknown {
    try {
      return JSON.parse(line.text);
    } catch {
      throw new Refusal(`${name}:${line.number}: this line is not JSON`);
    }
  }

  function parse<Value>(line: Line, shape: z.ZodType<Value>): Value {
    const parsed = shape.safeParse(json(line));
    if (parsed.success) return parsed.data;
    throw new Refusal(`${name}:${line.number}: ${complaint("line", parsed.error)}`);
  }

  const format = lines[0] && (json(lines[0]) as { roomwright?: unknown } | null)?.roomwright;
  if (typeof format !== "number") throw new Refusal(`${name}:1: this is not a Roomwright replay`);
  if (format > FORMAT) {
    throw new Refusal(`${name}:1: replay format ${format} needs a newer Roomwright`);
  }
  const { roomwright: _, id, createdAt, commitment, ...header } = parse(lines[0], openingShape);
  const { type: __, digest, ...result } = parse(lines.at(-1)!, closingShape);
  const entries = lines.slice(1, -1).map((line) => parse(line, entryShape));
  const ticks = entries.reduce((sum, entry) => sum + ("count" in entry ? entry.count : 0), 0);
  if (ticks > MAX_TICKS)
    throw new Refusal(`${name}: ${ticks} ticks are more than a match can have`);
  return { id, createdAt, header, commitment, entries, result, digest };
}
