import { entriesOf, stepsOf } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { pack } from "../../rules/pack.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import { makeReplayFile, parseReplayFile, resultOf } from "../../rules/replay/file.ts";
import { differenceOf, Fault } from "./fault.ts";
import type { Trial } from "./trial.ts";

/** What a journal that stops short of the end is saved with. */
export const STOPPED = { winners: [], reason: "stopped", halted: true as const };

/** Packs the trial's steps as a server does, reads them back, and expects the same match of them. */
export function expectStorable({ header, machine, steps }: Trial): void {
  const again = new Machine(machine.rules, header);
  try {
    const result = { ...resultOf(machine), outcome: machine.state.outcome ?? STOPPED };
    const file = makeReplayFile({
      id: "",
      createdAt: 0,
      header,
      entries: entriesOf(steps),
      result,
    });
    for (const step of stepsOf(parseReplayFile(file).entries)) again.apply(step);
  } catch (error) {
    throw new Fault("journal", `Its replay file cannot be read: ${messageOf(error)}`);
  }
  const difference = differenceOf(
    pack(machine.rules, machine.state.world),
    pack(machine.rules, again.state.world),
    "world",
  );
  if (!difference) return;
  const { path, one, other } = difference;
  throw new Fault("journal", `${path} is ${one} in play, but ${other} in the replay.`);
}
