import assert from "node:assert/strict";
import { createRecovery } from "../../server/jobs/recovery.ts";
import { race } from "../support/games.ts";
import { useServer } from "../support/rooms.ts";
import { virtualServer } from "../support/virtual.ts";

describe("a match that is being rebuilt", () => {
  // Nothing is rebuilt while Colyseus is shut down, as it is after an earlier test's server.
  useServer({ games: [race] });

  /** Its game is found by `find`. `done` lists what became of it. */
  async function rebuilding(find, trouble = () => undefined as string | undefined) {
    const { startedMatch, writes, entriesOf, time, settled } = virtualServer();
    const { id } = await startedMatch(race, 2);
    const done: string[] = [];
    const quiet = () => {};
    const recovery = createRecovery({
      services: {
        log: { info: quiet, warn: quiet, error: quiet },
        clock: time,
        rooms: new Map(),
        guard: async (work) => work.run(() => true),
        resume: async () => void done.push("opened"),
      },
      store: { trouble, setAside: async () => void done.push("set aside") },
      library: { gameOf: find, laterThan: async () => undefined },
    } as any);
    const open = () =>
      recovery.open([{ record: writes[0].record!, epoch: 2, entries: entriesOf(id) }]);
    return { id, recovery, done, open, settled };
  }

  it("gets no room if another process takes it meanwhile", async () => {
    const { id, recovery, done, open } = await rebuilding(async () => race);
    const opening = open();
    recovery.lose(id);
    await opening;
    assert.deepEqual(done, []);
    await open();
    assert.deepEqual(done, ["opened"]);
  });

  it("outlasts an outage of the store of ten minutes", async () => {
    let tries = 0;
    const isAway = () => tries < 1200;
    const find = async () => (tries++, isAway() ? assert.fail("refused") : race);
    const { done, open, settled } = await rebuilding(find, () => (isAway() ? "away" : undefined));
    await settled(open());
    assert.deepEqual(done, ["opened"]);
  });
});
