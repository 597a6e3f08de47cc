import { Driver, type Adapter } from "../../match/driver.ts";
import type { Opening, Visitor } from "../../match/match.ts";
import type { DriverServices } from "../../match/services.ts";
import type { Sight } from "../../match/sight.ts";
import type { Inputs } from "../../rules/contract.ts";
import type { Machine } from "../../rules/machine.ts";
import type { Random } from "../../rules/random.ts";
import type { FinalOutcome } from "../../rules/state.ts";
import { waitSeenBy } from "../../rules/waits/wait.ts";

/** What a match showed when its journal had so many entries. */
export interface Sighting {
  entries: number;
  picture: string;
}

export function pictureOf(machine: Machine): string {
  const { awaited, number } = waitSeenBy(machine.state, "public");
  return JSON.stringify([machine.view("public"), awaited, number, machine.state.outcome]);
}

/** A visitor that keeps what it was last shown. */
export interface Guest extends Visitor {
  shown?: { sight: Sight; outcome?: FinalOutcome };
  isGone?: boolean;
}

interface Watcher {
  saw(sighting: Sighting): void;
  closed(fenced: boolean): void;
}

/** Drives a match whose visitors are the simulation's players. */
export function openTable(
  services: DriverServices,
  random: Random,
  opening: Opening,
  watcher: Watcher,
): Driver {
  const pull = (): Inputs<{ pull: boolean }>[0] => [{ pull: random.int(2) === 0, lag: 0 }];
  const adapter: Adapter = {
    show({ sights }) {
      const { machine, length } = driver.match;
      for (const [guest, sight] of sights)
        (guest as Guest).shown = { sight, outcome: machine.state.outcome };
      watcher.saw({ entries: length, picture: pictureOf(machine) });
    },
    dismiss: (guest: Guest) => void (guest.isGone = true),
    say() {},
    gather: () => ({ 0: pull(), 1: pull() }),
    stalled() {},
    closed: (why) => void (why !== "falling" && watcher.closed(why === "fenced")),
  };
  const driver = new Driver(services, opening, adapter);
  driver.send({ type: "open", steps: "steps" in opening ? opening.steps : [], visitors: [] });
  return driver;
}
