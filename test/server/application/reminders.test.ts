import assert from "node:assert/strict";
import { pino } from "pino";
import { connectHooks } from "../../../server/application/application.ts";
import type { Hooks } from "../../../server/application/hooks.ts";
import { LIMITS } from "../../../server/limits.ts";
import { openStore } from "../../../store/open.ts";
import { creation, ending, moveAt } from "../../store/writes.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

describe("a stored reminder", () => {
  const stops: (() => Promise<void>)[] = [];
  afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

  async function start(hooks: Hooks, data?: string) {
    const store = await openStore({ data, fsync: false });
    const hooked = connectHooks(hooks, store, LIMITS, pino({ level: "silent" }));
    const stop = () => hooked.stop().then(store.shutdown);
    stops.push(stop);
    await hooked.start(true);
    return { ...hooked, stop };
  }

  it("that failed is given to onTurn after a restart, and then no more", async () => {
    const data = tempFolder();
    const first = await start({ onTurn: () => assert.fail("down") }, data);
    await first.store.append({ ...creation("a"), reminders: [{ player: "ann", deadline: 9 }] });
    await until(() => first.counts.get("onTurn")!.failed > 0);
    await first.stop();

    const heard: object[] = [];
    const second = await start({ onTurn: (turn) => heard.push(turn) }, data);
    await until(async () => (await second.pending()).onTurn === 0);
    assert.deepEqual(heard, [{ id: "a", player: "ann", deadline: 9 }]);
  });

  it("that hangs holds up no match's end, however many there are", async () => {
    const { promise, resolve } = gate();
    const ends: string[] = [];
    const { store } = await start({ onTurn: () => promise, onMatchEnd: ({ id }) => ends.push(id) });
    const reminders = Array.from({ length: 100 }, (_, n) => ({ player: `p${n}` }));
    await Promise.all([store.append(creation("a")), store.append(creation("b"))]);
    await store.append({ ...moveAt("a", 0), reminders });
    await store.append(ending("b", 0));
    await until(() => ends.includes("b"), LIMITS.hookMs / 2).finally(resolve);
  });
});

function gate() {
  let resolve!: () => void;
  const promise = new Promise<void>((open) => (resolve = open));
  return { promise, resolve };
}
