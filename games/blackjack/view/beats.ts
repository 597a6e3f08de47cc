// How long each step of the rules stays. Every screen times it alike, so a phone does not give away
// what the table is dealing.
import type { Step } from "roomwright/client";
import type { Shared } from "../rules/table.ts";

export interface Beat {
  table: Shared;
  /** A `jump` does not follow from the last beat. `other` is a change that moves no card. */
  kind: "jump" | "clear" | "card" | "result" | "other";
  /** More cards of the same move are to come, so it is nobody's turn yet. */
  dealing: boolean;
  staysMs?: number;
}

const CARD_MS = 300;
/** A page holds a timed question back for two seconds at most. */
const WHOLE_DEAL_MS = 1_700;
const DEALER_CARD_MS = 500;
const RESULT_MS = 1_500;

export function beatOf({ label, from, to, jumped }: Step<{ shared: Shared }>): Beat {
  const table = to.shared;
  if (jumped) return { table, kind: "jump", dealing: false };
  if (label === "clear") return { table, kind: "clear", dealing: true };
  if (label !== undefined)
    return { table, kind: "card", dealing: true, staysMs: msOf(label, table) };
  const settles = table.stage === "settled" && from?.shared.stage !== "settled";
  return {
    table,
    kind: settles ? "result" : "other",
    dealing: false,
    staysMs: settles ? RESULT_MS : 0,
  };
}

function msOf(label: string, { players }: Shared): number {
  if (label !== "deal") return label === "dealer" ? DEALER_CARD_MS : CARD_MS;
  const cards = 2 * (players.filter(({ hands }) => hands.length > 0).length + 1);
  return Math.min(CARD_MS, WHOLE_DEAL_MS / cards);
}
