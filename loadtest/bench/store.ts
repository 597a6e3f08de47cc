import { newId, newSecret } from "../../match/ids.ts";
import type { MatchRecord } from "../../match/stored.ts";
import type { Entry } from "../../rules/journal.ts";
import { openStore } from "../../store/open.ts";
import type { Store } from "../../store/store.ts";
import { SCRIPT } from "./cubes.ts";
import { playWholeMatches } from "./move.ts";
import { dataFolder, inFlight, Rig, withRigs } from "./rig.ts";
import { compare, interleave, type Bench } from "./rows.ts";

const WRITES_IN_FLIGHT = 500;

const ENTRIES = SCRIPT.map((move, n): Entry => ({ type: "move", seat: n % 2, move, id: n, at: n }));

/** A rated match between two new players, written straight to the store. */
async function addFinished(store: Store): Promise<void> {
  const id = newId();
  const seats = [newId(), newId()].map((player) => ({
    player,
    name: "A",
    bot: false,
    left: false,
  }));
  const record: MatchRecord = {
    id,
    createdAt: Date.now(),
    header: { game: "tictactoe", version: 1, options: {}, secret: newSecret() },
    creator: seats[0].player,
    creatorWatches: false,
    private: false,
    table: "",
    matchmakingKey: "",
    ratable: true,
    starts: "full",
  };
  const result = { outcome: { winners: [1], reason: "line" }, world: "" };
  await store.append({
    id,
    epoch: 1,
    first: 0,
    record,
    entries: [{ type: "start" }, ...ENTRIES],
    roster: { phase: "over", seats },
    ending: { result, rated: true, at: Date.now(), places: [2, 1] },
  });
  await store.close(id, 1);
}

async function storeWith(finished: number): Promise<string> {
  const data = dataFolder();
  const store = await openStore({ data, fsync: false });
  await inFlight(finished, WRITES_IN_FLIGHT, () => addFinished(store));
  await store.shutdown();
  return data;
}

export const store: Bench = async (settings) => {
  const { laps, short } = settings;
  const few = short ? 10 : 5000;
  const folders = [await storeWith(10 * few), await storeWith(few)];
  const start = (data: string): Promise<Rig> => Rig.start("roomwright", settings, data);
  const warmUps = short ? 0 : 1;

  const timeStart = (data: string) => () =>
    withRigs([start(data)], async ([rig]) => ({ ms: (await rig.ask("cpuUs")) / 1000 }));
  const starts = await interleave(folders.map(timeStart), laps, 0);
  const moves = await withRigs(folders.map(start), (rigs) => {
    const trials = rigs.map((rig) => () => playWholeMatches(rig, short ? 5 : 400));
    return interleave(trials, Math.min(3, laps), warmUps);
  });

  const stored = `${(10 * few).toLocaleString("en-US")} finished matches`;
  const terms = { baseline: `with ${few.toLocaleString("en-US")}`, target: 1.5 };
  return [
    compare(moves, "moveUs", { work: `A move, with ${stored}`, unit: "µs", ...terms }),
    compare(starts, "ms", { work: `Starting the server, with ${stored}`, unit: "ms", ...terms }),
  ];
};
