// Whether some rules play a stored match as its own did, for a match that names no build.
import type { OpenMatch } from "../../match/stored.ts";
import { hashData } from "../../rules/fairness.ts";
import type { Entry, Header } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { resultOf } from "../../rules/replay/file.ts";
import type { Game } from "../../match/game.ts";
import type { Store } from "../../store/store.ts";

/** A journal, and what its server stored of where it leads. */
export interface Proof {
  header: Header;
  entries: Entry[];
  snapshot?: OpenMatch["snapshot"];
  /** The hash of the last world. A match that was ended without its rules has none. */
  world?: string;
}

/** Undefined for an unfinished match that is not `open`. */
export async function proofOf(
  store: Store,
  id: string,
  open?: OpenMatch,
): Promise<Proof | undefined> {
  const match = open ?? (await store.finished(id));
  if (!match) return undefined;
  const entries = open?.snapshot ? await store.journalOf(id) : match.entries;
  return {
    header: match.record.header,
    entries,
    snapshot: open?.snapshot,
    world: match.result?.world,
  };
}

/** Pauses before each step, so that others can have the thread. */
export function* agrees({ rules }: Game, proof: Proof): Generator<void, boolean> {
  const { header, entries, snapshot, world } = proof;
  try {
    const covered = snapshot?.entries ?? 0;
    const machine = new Machine(rules, header);
    yield* machine.replaying(entries.slice(0, covered));
    const kept = snapshot && new Machine(rules, header, snapshot.state).state.world;
    if (snapshot && hashData(kept) !== hashData(machine.state.world)) return false;
    yield* machine.replaying(entries.slice(covered));
    return !world || resultOf(machine).world === world;
  } catch {
    return false;
  }
}
