import { isRecord, sameData } from "../../rules/data.ts";

/** What `check` looks for, each with its headline. */
export const FAULTS = {
  nondeterministic: "the rules are not deterministic",
  snapshot: "the world changes through a snapshot",
  throws: "the game's code throws",
  endless: "a match cannot end",
  listed: "a listed move is refused",
  refusal: "a refusal changed the world",
  impure: "looking at the world changed it",
  schema: "the schema cannot carry a view",
  decoded: "a client decodes something else than its view",
  leak: "a secret leaks",
  scramble: "a bot knows a secret",
  undo: "a move that shows a secret can be taken back",
  bot: "the bot fails",
  drift: "a seat drifts from its prediction",
  journal: "the stored journal plays another match",
} as const;

export type FaultKind = keyof typeof FAULTS;

export class Fault extends Error {
  readonly kind: FaultKind;
  /** The process is no longer fit to try smaller journals, or each try would take too long. */
  readonly final: boolean;

  constructor(kind: FaultKind, message: string, final = false) {
    super(message);
    this.kind = kind;
    this.final = final;
  }
}

const MAX_SHOWN = 80;

export function shown(data: unknown): string {
  const text = typeof data === "number" ? String(data) : (JSON.stringify(data) ?? "undefined");
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
}

interface Difference {
  path: string;
  one: string;
  other: string;
}

/** The first place in which two pieces of plain data differ. */
export function differenceOf(one: unknown, other: unknown, path: string): Difference | undefined {
  if (sameData(one, other)) return undefined;
  if (Array.isArray(one) && Array.isArray(other) && one.length === other.length) {
    const index = one.findIndex((item, i) => !sameData(item, other[i]));
    return differenceOf(one[index], other[index], `${path}[${index}]`);
  }
  if (isRecord(one) && isRecord(other)) {
    const key = Object.keys({ ...one, ...other }).find((k) => !sameData(one[k], other[k]))!;
    return differenceOf(one[key], other[key], path ? `${path}.${key}` : key);
  }
  return { path, one: shown(one), other: shown(other) };
}

export interface Change {
  keys: string[];
  one: unknown;
  other: unknown;
}

/** Each smallest part in which two pieces of plain data differ. */
export function* changesOf(one: unknown, other: unknown, keys: string[] = []): Generator<Change> {
  if (sameData(one, other)) return;
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) {
    return yield { keys, one, other };
  }
  for (const key of Object.keys({ ...one, ...other })) {
    yield* changesOf(Reflect.get(one, key), Reflect.get(other, key), [...keys, key]);
  }
}

export function valueAt(data: unknown, keys: string[]): unknown {
  return keys.reduce((part, key) => (part as Record<string, unknown> | undefined)?.[key], data);
}
