import type { Witness } from "../../../rules/replay/check.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { storedCell } from "../data/cell.ts";

type Kept = Witness & { id: string };

const MAX_KEPT = 200;

/** Oldest first. */
const kept = storedCell("witnesses", (stored) =>
  Array.isArray(stored) ? (stored as Kept[]).filter((each) => typeof each?.id === "string") : [],
);

export function witnessOf(id: string): Witness | undefined {
  return kept.get().find((each) => each.id === id);
}

/** Keeps what this browser first saw and sent before the start. Nothing later replaces it. */
export function keepWitness(match: LiveMatch): void {
  function keep(): void {
    const { id, witness } = match;
    if (!witness) return;
    const old = witnessOf(id);
    if (old && (old.salt !== undefined || witness.salt === undefined)) return;
    const others = kept.get().filter((each) => each.id !== id);
    const commitment = old?.commitment ?? witness.commitment;
    kept.set([...others, { id, commitment, salt: witness.salt }].slice(-MAX_KEPT));
  }
  keep();
  const stop = match.onChange(() => {
    keep();
    // The last salt starts the match, so its acknowledgement comes after the lobby.
    if (match.phase !== "lobby" && (!match.witness || match.witness.salt !== undefined)) stop();
  });
}
