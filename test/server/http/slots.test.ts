import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Slots } from "../../../server/http/slots.ts";

describe("slots", () => {
  it("go to whoever holds the fewest, half at most, and to nobody who has gone", async () => {
    const slots = new Slots(4);
    const running = new Map<string, () => void>();
    const ask = (name: string, signal = new AbortController().signal) =>
      slots.run(name[0], signal, () => new Promise<void>((end) => running.set(name, end)));
    async function after(ended?: string) {
      if (ended) running.get(ended)!();
      running.delete(ended!);
      await nextTurn();
      return [...running.keys()].join();
    }
    for (const name of ["a1", "a2", "a3", "b1", "b2", "b3"]) void ask(name);
    const leaver = new AbortController();
    const left = assert.rejects(ask("c1", leaver.signal), /gone/);
    void ask("d1");
    assert.equal(await after(), "a1,a2,b1,b2");
    leaver.abort(new Error("gone"));
    await left;
    assert.equal(await after("a1"), "a2,b1,b2,d1");
    assert.equal(await after("d1"), "a2,b1,b2,a3");
    assert.equal(await after("a2"), "b1,b2,a3");
  });
});
