import assert from "node:assert/strict";
import { matchMaker } from "@colyseus/core";
import { blackjack } from "../../../games/blackjack/game.ts";
import { cards, stacked } from "./stacked.ts";
import { ADMIN, adminAt } from "../../support/admin.ts";
import { refusalOf, sdkGuest, startedMatch } from "../../support/sdk.ts";
import { testServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";

const CASINO = { options: { rules: "casino", rounds: 1 } };
const PLANTED = "the-ace-up-the-sleeve";
const SEED = "a-seed-that-nobody-may-read";

// Seat 0 has 5 and 4 and draws a 2, seat 1 has 10 and 9, and the dealer shows an ace. Each pair of
// twins differs in the hole card, which is the sixth, and in all that is not yet dealt.
const TWINS = {
  "twin-a": "5 T A 4 9 6 2",
  "twin-b": "5 T A 4 9 3h 2",
  "twin-c": "5 T A 4 9 K 2",
};

const planted = {
  ...blackjack,
  name: "planted",
  rules: {
    ...blackjack.rules,
    setup: (options, match) => ({ ...blackjack.rules.setup(options, match), sleeve: PLANTED }),
  },
};

const move = (room, action, amount?) => room.request("move", { move: { action, amount } });
/** A reply comes after all that the server sent before it. */
const drain = (rooms) => Promise.all(rooms.map((room) => room.request("hello")));
const heardBy = (room) => Buffer.concat(room.frames);

/** The four bytes in which a bet travels. */
function betBytes(amount) {
  return Buffer.from(Uint32Array.of(amount).buffer);
}

describe("Blackjack's secrets, on the wire", () => {
  let server;
  before(async () => {
    const twins = Object.entries(TWINS).map(([name, top]) => stacked(top, name));
    server = await testServer({ games: [blackjack, planted, ...twins], ...ADMIN });
  });
  after(() => server.stop());

  describe("in two matches that differ only in hidden cards and sealed bets", () => {
    let guests;
    before(async () => {
      const names = ["Table", "Ann", "Bo", "Cy", "Di"];
      guests = await Promise.all(names.map((name) => sdkGuest(server.url, name)));
    });

    /** What each socket has decoded, and the length of each of its frames, after every step. */
    async function overhear(game, steps) {
      const [table, ann, bo] = guests;
      const rooms = [await table.create(game, { ...CASINO, spectate: true })];
      for (const guest of [ann, bo]) rooms.push(await guest.joinById(rooms[0].roomId));
      const heard = [];
      for (const step of [() => rooms[0].request("start"), ...steps]) {
        // Two waits that began in one millisecond would have one deadline, and a shorter patch.
        const began = Date.now();
        await until(() => Date.now() > began + 1);
        await step(rooms);
        await drain(rooms);
        heard.push(
          rooms.map(({ state, frames }) => {
            const { commitment: _, openedAt: __, deadline: ___, ...rest } = state.toJSON();
            return { state: rest, lengths: frames.map(({ length }) => length) };
          }),
        );
      }
      return heard;
    }

    const bets = [(rooms) => move(rooms[1], "bet", 50), (rooms) => move(rooms[2], "bet", 70)];
    const arrival = (index, settings?) => async (rooms) =>
      rooms.push(await guests[index].joinById(rooms[0].roomId, settings));

    it("states and frame lengths are the same until the hole card turns", async () => {
      const steps = [
        ...bets,
        (rooms) => move(rooms[1], "insure"),
        (rooms) => move(rooms[2], "decline"),
        arrival(3, { spectate: true }),
        (rooms) => refusalOf(move(rooms[1], "split")),
        (rooms) => move(rooms[1], "hit"),
        arrival(4),
        async (rooms) => (rooms[2] = await guests[2].joinById(rooms[0].roomId)),
        (rooms) => move(rooms[1], "stand"),
        (rooms) => move(rooms[2], "stand"),
      ];
      const [a, b] = [await overhear("twin-a", steps), await overhear("twin-b", steps)];
      const [lastOfA, lastOfB] = [a.pop()!, b.pop()!];
      assert.deepEqual(a, b);
      assert.equal(lastOfA.length, 5);
      for (const { state } of a.at(-1)!) assert.deepEqual(state.shared.dealer.cards, cards("A"));
      for (const { state } of lastOfA) assert.equal(state.shared.dealer.cards[1], cards("6")[0]);
      for (const { state } of lastOfB) assert.equal(state.shared.dealer.cards[1], cards("3h")[0]);
    });

    it("the offer of insurance does not tell whether the dealer has a natural", async () => {
      const steps = [...bets, ...[1, 2].map((i) => (rooms) => move(rooms[i], "decline"))];
      const [a, c] = [await overhear("twin-a", steps), await overhear("twin-c", steps)];
      assert.equal(a.pop()![0].state.phase, "playing");
      assert.equal(c.pop()![0].state.phase, "over");
      assert.deepEqual(a, c);
    });

    it("the table and the other seat hear the same, whatever a seat has bet", async () => {
      const betting = (amount) => overhear("twin-a", [(rooms) => move(rooms[1], "bet", amount)]);
      const [[, low], [, high]] = [await betting(1), await betting(1000)];
      assert.deepEqual([low[0], low[2]], [high[0], high[2]]);
      assert.deepEqual(
        [low[1].state.own, high[1].state.own],
        [{ 0: { bet: 1 } }, { 0: { bet: 1000 } }],
      );
    });
  });

  for (const seed of [undefined, SEED]) {
    const title = seed ? "a chosen seed" : "the server's secret";
    it(`neither the world nor ${title} is in a join, patch, listing, refusal, log, monitor page or live replay`, async () => {
      const { id, rooms } = await startedMatch(server.url, "planted", 2, { ...CASINO, seed });
      const { machine, record } = (matchMaker.getLocalRoomById(id) as any).driver.match;
      const { world, random } = machine.state;
      assert.equal(world.sleeve, PLANTED);
      await move(rooms[0], "bet", 777);
      const refusals = await Promise.all([
        refusalOf(move(rooms[0], "bet", 10)),
        refusalOf(move(rooms[1], "bet", -1)),
        refusalOf(move(rooms[1], "peek")),
        refusalOf(rooms[1].request("salt", { salt: "late" })),
      ]);
      rooms.push(await (await sdkGuest(server.url)).joinById(id, { spectate: true }));
      await drain(rooms);

      const get = (path) => fetch(`${server.url}/api/${path}`);
      if (!seed) await until(async () => (await (await get("matches")).text()).includes(id));
      assert.equal((await get(`matches/${id}/replay`)).status, 409);
      const paths = ["matches", `matches/${id}`, `matches/${id}/replay`];
      const pages = ["/", `/?match=${id}`, "/monitor/api", `/monitor/api/room?roomId=${id}`];
      const admin = adminAt(server.adminUrl);
      const monitor = await Promise.all(pages.map(admin.text));
      for (const page of monitor) assert.ok(page.includes(id) && !/bet\D{1,12}777/.test(page));
      const places = {
        monitor: monitor.join(),
        frames: Buffer.concat(rooms.map(heardBy)),
        refusals: refusals.join(),
        api: (await Promise.all(paths.map(async (path) => (await get(path)).text()))).join(),
        matchmaker: JSON.stringify(await matchMaker.query()),
        log: server.logs.join(),
      };
      const shoe = world.shoe.cards.slice(0, 8);
      const secrets = [
        PLANTED,
        SEED,
        record.header.secret,
        random.key,
        shoe.join(),
        Buffer.from(shoe),
      ];
      for (const [place, content] of Object.entries(places)) {
        for (const secret of secrets) {
          assert.ok(!Buffer.from(content).includes(secret), `${place}: ${secret}`);
        }
      }

      for (const room of rooms.slice(0, 2)) await room.request("resign");
      await drain(rooms);
      for (const room of rooms) assert.ok(heardBy(room).includes(record.header.secret));
      assert.equal((await get(`matches/${id}/replay`)).status, 200);
    });
  }

  for (const how of ["closes the page", "resigns"]) {
    it(`when a player ${how}, their sealed bet reaches no spectator or latecomer`, async () => {
      const { id, guests, rooms } = await startedMatch(server.url, "blackjack", 3, CASINO);
      const [leaver, ...others] = rooms;
      await move(leaver, "bet", 777);
      await drain(rooms);
      assert.ok(heardBy(leaver).includes(betBytes(777)));
      if (how === "resigns") await leaver.request("resign");
      await leaver.leave();
      await until(() => !others[0].state.seats[0].connected);

      const spectator = await (await sdkGuest(server.url)).joinById(id, { spectate: true });
      const seatedSpectator = await guests[1].joinById(id, { spectate: true });
      const latecomer = await (await sdkGuest(server.url)).joinById(id);
      const hearers = [...others, spectator, seatedSpectator, latecomer];
      await move(others[0], "bet", 10);
      await drain(hearers);
      assert.deepEqual(
        hearers.map(({ state }) => state.toJSON().own),
        [{ 1: { bet: 10 } }, { 2: { bet: 0 } }, {}, {}, { 3: { bet: 0 } }],
      );
      for (const room of hearers) assert.ok(!heardBy(room).includes(betBytes(777)));
    });
  }
});
