import assert from "node:assert/strict";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { z } from "zod";
import { connect, newGuest } from "../../client/index.ts";
import { useMatch } from "../../client/react.ts";
import { defineGame } from "../../match/game.ts";
import { turnRules } from "../../rules/contract.ts";
import { race } from "../support/games.ts";
import { useServer } from "../support/rooms.ts";
import { sdkGuest } from "../support/sdk.ts";
import { until } from "../support/until.ts";

/** What a component that is rendered now gets. */
function rendered(match) {
  let snapshot: any;
  renderToString(createElement(() => void (snapshot = useMatch(match))));
  return snapshot;
}

/** A move changes nothing but the order of two keys. */
const swap = defineGame({
  name: "swap",
  rules: turnRules({
    seats: 1,
    move: z.object({}),
    setup: () => ({ swapped: false }),
    shared: ({ swapped }) => ({ pair: swapped ? { b: 2, a: 1 } : { a: 1, b: 2 } }),
    play: (world) => void (world.swapped = true),
    next: () => ({ wait: "anyone" }),
  }),
});

describe("useMatch", () => {
  const server = useServer({ games: [race, swap] });

  it("sees a change in the order of keys", async () => {
    const { token } = await newGuest(server.url);
    const match = await connect({ url: server.url, token }).create(swap);
    await until(() => match.view);
    assert.deepEqual(Object.keys(rendered(match).view.shared.pair), ["a", "b"]);
    await match.move({});
    assert.deepEqual(Object.keys(rendered(match).view.shared.pair), ["b", "a"]);
    match.leave();
  });

  it("sees a change within a Set or a Map", () => {
    for (const make of [(n) => new Set([n]), (n) => new Map([["key", n]])]) {
      const listeners: (() => void)[] = [];
      let count = 1;
      const match = new (class {
        get view() {
          return { shared: { open: make(count) } };
        }
        onChange(listener) {
          listeners.push(listener);
        }
        moves = () => [];
      })();
      rendered(match);
      count++;
      for (const listener of listeners) listener();
      assert.deepEqual(rendered(match).view.shared.open, make(2));
    }
  });

  it("gives a new snapshot for any change, in which the rest keeps its identity", async () => {
    assert.equal(rendered(undefined), undefined);
    const { token } = await newGuest(server.url);
    const match = await connect({ url: server.url, token }).create(race);
    const other = await (await sdkGuest(server.url, "Bob")).joinById(match.id);
    await until(() => match.canMove);
    const before = rendered(match);
    assert.equal(rendered(match), before);
    assert.deepEqual([before.canMove, before.moves.length, before.link], [true, 3, "online"]);
    assert.deepEqual(structuredClone(before), before, "it is plain data");

    await other.leave();
    await until(() => !match.seats[1].connected);
    const after = rendered(match);
    assert.deepEqual([before.seats[1].connected, after.seats[1].connected], [true, false]);
    assert.ok(after.view === before.view && after.moves === before.moves);

    await match.say("Hello?");
    match.leave();
    const { chat, link, canMove, moves } = rendered(match);
    assert.deepEqual([chat[0].text, link, canMove, moves], ["Hello?", "closed", false, []]);
  });
});
