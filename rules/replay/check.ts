import type { Rules } from "../contract.ts";
import { sameData, throughJson } from "../data.ts";
import { commitmentTo } from "../fairness.ts";
import { Machine } from "../machine.ts";
import { messageOf } from "../text/refusal.ts";
import { digestOf, resultOf, type Replay } from "./file.ts";

/** What a player's own client saw and sent before the start. The server cannot rewrite these. */
export interface Witness {
  commitment: string;
  salt?: string;
}

export interface Finding {
  check: "commitment" | "salt" | "entries" | "outcome" | "world" | "digest";
  passed: boolean;
  /** A sentence that says what was found. */
  text: string;
}

/** The match moved onto other rules during play. Only its server has them all, and can play it again. */
export function isUpgraded({ entries }: Pick<Replay, "entries">): boolean {
  return entries.some(({ type }) => type === "upgrade");
}

export const UPGRADED =
  "The match moved onto newer rules during play. Only its server has both, so its moves were not played again here.";

/** Compares all that a replay claims with what the rules give. One that `isUpgraded` is not played. */
export function checkReplay(rules: Rules, replay: Replay, witness?: Witness): Finding[] {
  const { header, entries, result } = replay;
  const findings: Finding[] = [];
  function note(check: Finding["check"], passed: boolean, good: string, bad: string): void {
    findings.push({ check, passed, text: passed ? good : bad });
  }

  const commitment = commitmentTo(header.secret);
  note(
    "commitment",
    commitment === replay.commitment && commitment === (witness?.commitment ?? commitment),
    header.seed === undefined
      ? "The secret matches the commitment made before the start."
      : "The secret matches its commitment, but the creator's chosen seed decided every draw.",
    "The secret does not match the commitment.",
  );
  if (witness?.salt !== undefined && header.seed === undefined) {
    note(
      "salt",
      entries.some((entry) => entry.type === "salt" && entry.salt === witness.salt),
      "Your salt went into the key.",
      "Your salt is missing from the journal.",
    );
  }

  function playAgain(): void {
    try {
      const machine = new Machine(rules, header);
      machine.replay(entries);
      const played = throughJson(resultOf(machine));
      note(
        "entries",
        !entries.some(({ type }) => type === "edit"),
        `The rules accept all ${entries.length} entries.`,
        "The world was edited by hand during the match.",
      );
      note(
        "outcome",
        sameData(played.outcome, result.outcome),
        "They lead to the recorded outcome.",
        "They lead to another outcome than the recorded one.",
      );
      note(
        "world",
        played.world === result.world && sameData(played.shared, result.shared),
        "They lead to the recorded world.",
        "They lead to another world than the recorded one.",
      );
    } catch (error) {
      note("entries", false, "", `The journal does not play: ${messageOf(error)}`);
    }
  }
  if (!isUpgraded(replay)) playAgain();

  note(
    "digest",
    digestOf(header, entries) === replay.digest,
    "The file matches its digest.",
    "The file was changed after it was written.",
  );
  return findings;
}
