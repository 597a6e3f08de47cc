import assert from "node:assert/strict";
import { blackjack } from "../../../games/blackjack/game.ts";
import { basicStrategy } from "../../../games/blackjack/bot.ts";
import { throughJson } from "../../../rules/data.ts";
import { Machine } from "../../../rules/machine.ts";
import { checkReplay } from "../../../rules/replay/check.ts";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { localMatch } from "../../../rules/testing.ts";
import { stacked } from "./stacked.ts";
import { refusalOf, sdkGuest, startedMatch } from "../../support/sdk.ts";
import { spawnServer, testServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";

const send = (room, move) => room.request("move", { move });
const bet = (room, amount) => send(room, { action: "bet", amount });
const tableOf = (room) => room.state.shared.toJSON();
const drain = (rooms) => Promise.all(rooms.map((room) => room.request("hello")));

describe("Blackjack in a room", () => {
  let server;
  const casino = { options: { rules: "casino", rounds: 1 } };
  before(async () => {
    server = await testServer({ games: [stacked("2 3 4 5 6 7 8 A 2 3 4 5 6 7 8 9")] });
  });
  after(() => server.stop());

  it("counts every move when all seven seats act in the same instant", async () => {
    const { rooms } = await startedMatch(server.url, "blackjack", 7, casino);
    await Promise.all(rooms.map((room, seat) => bet(room, 10 * (seat + 1))));
    await Promise.all(rooms.map((room) => send(room, { action: "insure" })));
    await drain(rooms);
    for (const room of rooms) {
      const { stage, players } = tableOf(room);
      assert.equal(stage, "playing");
      assert.deepEqual(
        players.map(({ hands, insurance }) => [hands[0].bet, insurance]),
        rooms.map((_, seat) => [10 * (seat + 1), 5 * (seat + 1)]),
      );
    }
  });

  it("refuses a bad or late bet with its reason, and takes no chips for it", async () => {
    const { rooms } = await startedMatch(server.url, "blackjack", 1, casino);
    const [room] = rooms;
    assert.match(await refusalOf(bet(room, -5)), /at least 1 chip/);
    assert.match(await refusalOf(bet(room, 2.5)), /whole number/);
    assert.match(await refusalOf(bet(room, 1001)), /more than the 1000 chips/);
    for (const amount of ["10", NaN, Infinity, null]) {
      assert.match(await refusalOf(bet(room, amount)), /amount/);
    }
    await bet(room, 10);
    assert.match(await refusalOf(bet(room, 10)), /Bets are closed/);
    assert.equal(tableOf(room).players[0].chips, 990);
  });
});

describe("Blackjack after SIGKILL in mid-hand", () => {
  /** Plays by basic strategy to the end, and lists the table after each move. */
  async function playOut(rooms) {
    const { state } = rooms[0];
    const tables = [];
    while ((await until(() => state.awaited || state.phase === "over")) !== true) {
      const seat = Number(state.awaited.split(" ")[0]);
      await send(rooms[seat], basicStrategy(tableOf(rooms[0]), seat));
      await drain(rooms);
      tables.push(tableOf(rooms[0]));
    }
    return tables;
  }

  it("brings back the same cards and sealed bets, and the shoe goes on as it would have", async () => {
    const first = await spawnServer();

    // One match is keyed by its secret and salts, and is killed with a card just drawn.
    const guests = await Promise.all([0, 1, 2, 3, 4].map(() => sdkGuest(first.url)));
    const rooms = [await guests[0].create("blackjack", { options: { rounds: 2 } })];
    const id = rooms[0].roomId;
    for (const guest of guests.slice(1)) rooms.push(await guest.joinById(id));
    await rooms[1].request("salt", { salt: "pepper" });
    await rooms[0].request("start");
    await drain(rooms);
    await send(rooms[Number(rooms[0].state.awaited)], { action: "hit" });
    await drain(rooms);
    const { commitment, awaited, shared } = rooms[0].state.toJSON();

    // The other has a seed, a twin that is never killed, and one bet of two made.
    const settings = { options: { rules: "casino", rounds: 1 }, seed: "crash" } as const;
    const seeded = await startedMatch(first.url, "blackjack", 2, settings);
    const twin = localMatch(blackjack, { ...settings, seats: 2 });
    await bet(seeded.rooms[1], 123);
    twin.move(1, { action: "bet", amount: 123 });

    await first.stop("SIGKILL");
    const second = await first.again();
    try {
      const seededBack = await Promise.all(seeded.guests.map((guest) => guest.joinById(seeded.id)));
      assert.deepEqual(seededBack[1].state.toJSON().own, { 1: { bet: 123 } });
      for (const table of await playOut(seededBack)) {
        const [seat] = twin.awaited;
        twin.move(seat, await twin.botMove(seat));
        assert.deepEqual(table, twin.view().shared);
      }
      assert.ok(twin.outcome);

      const back = await Promise.all(guests.map((guest) => guest.joinById(id)));
      for (const { state } of back) {
        assert.deepEqual([state.commitment, state.awaited], [commitment, awaited]);
        assert.deepEqual(state.shared.toJSON(), shared);
      }
      const seen = [shared, ...(await playOut(back))];

      const file = await fetch(`${second.url}/api/matches/${id}/replay`);
      const replay = parseReplayFile(await file.text());
      const findings = checkReplay(blackjack.rules, replay, { commitment, salt: "pepper" });
      assert.deepEqual(
        findings.filter(({ passed }) => !passed),
        [],
      );
      const unbroken = new Machine(blackjack.rules, replay.header);
      const expected = replay.entries.flatMap((entry) => {
        unbroken.replay([entry]);
        return entry.type === "move" ? [throughJson(unbroken.view("public")!.shared)] : [];
      });
      assert.deepEqual(seen, expected);
    } finally {
      await second.stop();
    }
  });
});
