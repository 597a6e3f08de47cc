import assert from "node:assert/strict";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { tictactoe } from "../../../games/index.ts";
import { until } from "../../support/until.ts";

/** A rated cube match through the client library. The seventh move wins it for the first seat. */
export async function duel(url: string, otherUrl = url) {
  const guests = await Promise.all([newGuest(url), newGuest(url)]);
  const first = await connect({ url, token: guests[0].token }).create(tictactoe);
  const second = await connect({ url: otherUrl, token: guests[1].token }).join(tictactoe, first.id);
  const seats = [first, second];
  await until(() => seats.every(({ phase }) => phase === "playing"));
  let turn = 0;
  return {
    id: first.id,
    guests,
    seats,
    /** Resolves once the next move is acknowledged. */
    async move() {
      const move = { x: turn >> 1, y: turn % 2, z: 0 };
      const [seat, marks] = [seats[turn % 2], turn++];
      // A move that is chosen before the last one has arrived would be refused as stale.
      await until(() => seat.view!.shared.cells.filter(Boolean).length === marks);
      assert.equal(await seat.move(move), undefined);
    },
    /** Plays to the end, and checks that there are seven moves, one result and one rating change. */
    async finish() {
      while (turn < 7) await this.move();
      for (const seat of seats) {
        assert.deepEqual((await until(() => seat.outcome))!.winners, [0]);
        seat.leave();
      }
      const get = (path: string) => fetch(new URL(`api/${path}`, url.replace(/\/?$/, "/")));
      const replay = await (await get(`matches/${first.id}/replay`)).text();
      assert.equal(replay.match(/"type":"move"/g)!.length, 7);
      const { standings, history } = (await (await get(`players/${guests[0].id}`)).json()) as any;
      assert.deepEqual([history.length, standings[0].matches], [1, 1]);
      assert.equal(standings[0].rating, 1000 + history[0].seats[0].ratingChange);
    },
  };
}

export async function duels(url: string, count: number) {
  const made: Awaited<ReturnType<typeof duel>>[] = [];
  while (made.length < count) {
    const length = Math.min(10, count - made.length);
    made.push(...(await Promise.all(Array.from({ length }, () => duel(url)))));
  }
  return made;
}

export async function health(url: string) {
  const response = await fetch(`${url}/healthz`);
  return `${response.status} ${await response.text()}`;
}
