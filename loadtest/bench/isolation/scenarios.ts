import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { REFUSALS } from "../../../rules/text/refusals.ts";
import { LIMITS } from "../../../server/limits.ts";
import { siblingModule } from "../../../server/package.ts";
import { figure } from "../../../tools/report/figures.ts";
import { MOST_PILLARS, openRoom, wolfMaps } from "../hard-maps.ts";
import type { RigSettings } from "../rig-server.ts";
import { inFlight } from "../rig.ts";
import { Guest, lookAway, type Match } from "./guest.ts";
import type { Watched } from "./stalls.ts";
import { finished } from "./stored.ts";

export interface Scenario {
  work: string;
  limitMs?: number;
  server?: RigSettings["server"];
  /** Fills the data folder, and gives the ids of what it put there. */
  store?(data: string): Promise<string[]>;
  /** Throws unless the server did what was asked of it. It may give a remark for the table. */
  run(scene: { url: string; guest: Guest; stored: string[] }): Promise<string | undefined | void>;
  note?(watched: Watched): string;
}

const OWN_GAMES = { gameFiles: [siblingModule("./games", import.meta.url)] };
const PLAY_MS = 2000;
const SCATTERED = "the longest walls, scattered";
const STACKED = "the most stacked walls";

const atOnce = <Result>(count: number, work: (n: number) => Promise<Result>): Promise<Result[]> =>
  inFlight(count, count, work);

/** Starts `work` so many times a second, whether or not the last is done. */
function atRate<Result>(
  perSecond: number,
  ms: number,
  work: (n: number) => Promise<Result>,
): Promise<Result[]> {
  return atOnce((perSecond * ms) / 1000, (n) => sleep((1000 * n) / perSecond).then(() => work(n)));
}

/** Each `n` gives another map, since a process remembers the last few. */
const wolfOn = (map: string, n: number): object => ({
  mapText: wolfMaps(n)[map],
  enemies: 256,
  practice: true,
});
const nuggetsOn = (n: number): object => ({ mapText: openRoom(n, MOST_PILLARS) });

/** The worst maps in turn, and one that is refused for its long walls. */
function creations(guest: Guest, count: number): (n: number) => Promise<void> {
  const kinds = [
    (n: number) => ["wolf", wolfOn(SCATTERED, n), 200] as const,
    (n: number) => ["nuggets", nuggetsOn(n), 200] as const,
    (n: number) => ["wolf", wolfOn("2,000 long walls (refused)", n), 400] as const,
  ];
  const plans = Array.from({ length: count }, (_, n) => kinds[n % kinds.length](n));
  return async (n) => {
    const [game, options, status] = plans[n];
    assert.equal(await guest.call("POST", `/matchmake/create/${game}`, { options }), status);
  };
}

async function withBots(room: Match, count: number): Promise<Match> {
  await atOnce(count, () => room.request("addBot", { level: "hard" }));
  return room;
}

async function start(room: Match): Promise<Match> {
  if (room.state.phase === "lobby") await room.request("start");
  return lookAway(room);
}

const moreMemory = ({ moreMB }: Watched): string => `${Math.round(moreMB)} MB more memory`;

function downloads(name: "hour" | "keys", what: string): Scenario {
  return {
    work: `Downloads ${what}, by GET and HEAD, twice at once`,
    store: finished(name),
    async run({ guest, stored: [id] }) {
      const asked = (n: number): Promise<number> =>
        guest.call(n % 2 ? "GET" : "HEAD", `/api/matches/${id}/replay`);
      assert.deepEqual(await atOnce(4, asked), [200, 200, 200, 200]);
    },
    note: moreMemory,
  };
}

function changes(count: number, remark: string): Scenario {
  return {
    work: `Makes moves that each change all of a view of ${figure(count)} objects with no schema, ${remark}`,
    server: OWN_GAMES,
    async run({ guest }) {
      const room = await guest.create("crowd", { count });
      assert.ok(JSON.stringify(room.state).length > 30 * count);
      lookAway(room);
      await inFlight(10, 1, () => room.request("move", { move: {} }));
      assert.equal(await guest.call("GET", `/api/matches/${room.roomId}/replay`), 409);
    },
  };
}

const bytesADay = ({ bytesPerSecond }: Watched): string =>
  `${figure((bytesPerSecond * 86_400) / 1e9)} GB written a day`;

export const SCENARIOS: Record<string, Scenario> = {
  nothing: { work: "Nothing", run: () => sleep(PLAY_MS), note: bytesADay },

  "wolf-replay": downloads("hour", "an hour of Wolf"),
  "nuggets-replay": downloads("keys", "378,000 Nuggets keys"),

  "maps-at-once": {
    work: "Creates twelve matches at once on the worst pasted maps",
    run: async ({ guest }) => void (await atOnce(12, creations(guest, 12))),
  },

  "maps-at-rate": {
    work: "Creates them at the allowed rate",
    async run({ guest }) {
      await atRate(LIMITS.matchesPerMinute / 60, 3000, creations(guest, 30));
    },
  },

  "wolf-tick": {
    work: "Plays Wolf with 256 enemies and three hard bots, on the most stacked walls",
    async run({ guest }) {
      await start(await withBots(await guest.create("wolf", wolfOn(STACKED, 0)), 3));
      await sleep(PLAY_MS);
    },
  },

  "wolf-ticks": {
    work: "Starts twenty Wolf matches at once, on the worst maps",
    async run({ guest }) {
      const options = (n: number): object => wolfOn(n % 2 ? STACKED : SCATTERED, n);
      const rooms = await inFlight(20, 1, (n) => guest.create("wolf", options(n)));
      await Promise.all(rooms.map(start));
      await sleep(PLAY_MS);
    },
  },

  "nuggets-bots": {
    work: "Seats 25 hard bots in a Nuggets room of 254×255 with the most pillars",
    async run({ guest }) {
      await start(await withBots(await guest.create("nuggets", nuggetsOn(0)), 25));
      await sleep(PLAY_MS);
    },
  },

  "open-map-bots": {
    work: "Seats them in such a room with no pillars",
    async run({ guest }) {
      await start(await withBots(await guest.create("nuggets", { mapText: openRoom(0, 0) }), 25));
      await sleep(5 * PLAY_MS);
    },
  },

  "abandoned-lobbies": {
    work: "Opens 100 Wolf lobbies on the worst maps, and leaves",
    async run({ guest }) {
      await inFlight(LIMITS.matchesPerPlayer, 1, async (n) => {
        await (await guest.create("wolf", wolfOn(SCATTERED, n))).leave();
      });
    },
    note: moreMemory,
  },

  "abandoned-bots": {
    work: "Opens 100 matches of hard bots, and leaves",
    async run({ url, guest }) {
      await inFlight(LIMITS.matchesPerPlayer, 10, async () => {
        await (await withBots(await guest.create("oneleft", {}, { spectate: true }), 2)).leave();
      });
      const room = await withBots(await (await Guest.at(url)).create("tictactoe"), 1);
      const myTurn = async (): Promise<void> => {
        while (room.state.awaited !== "0") await sleep(5);
      };
      await myTurn();
      await room.request("move", { move: freeCorner(room) });
      const began = performance.now();
      await myTurn();
      return `A stranger's hard bot moves in ${figure((performance.now() - began) / 1000)} s`;
    },
  },

  chat: {
    work: "Has 50 of 200 watchers send 40 chat lines each",
    async run({ url, guest }) {
      const { roomId } = await guest.create("tictactoe", { players: 1 });
      const watchers = await inFlight(LIMITS.spectators, 10, async () =>
        lookAway(await (await Guest.at(url)).watch(roomId)),
      );
      const lines = watchers
        .slice(0, 50)
        .flatMap((room) =>
          Array.from({ length: LIMITS.remarkBurst }, () =>
            room.request("chat", { text: "x".repeat(200) }),
          ),
        );
      const passed = (await Promise.allSettled(lines)).filter((line) => "value" in line).length;
      assert.ok(passed >= LIMITS.remarkBurst);
      return `${passed} lines are passed on`;
    },
  },

  keys: {
    work: "Presses Nuggets keys at the allowed rate, on the largest map",
    async run({ guest }) {
      const room = await start(await guest.create("nuggets", nuggetsOn(0)));
      await atRate(LIMITS.messagesPerSecond, 30_000, (n) => press(room, "hl"[n % 2]));
    },
    note: bytesADay,
  },

  sprints: {
    work: "Sends 40 sprints at once in each of five such matches",
    async run({ guest }) {
      const rooms = await inFlight(5, 1, (n) => guest.create("nuggets", nuggetsOn(n)).then(start));
      await atOnce(200, (n) => press(rooms[n % 5], "HJLK"[Math.floor(n / 5) % 4]));
    },
  },

  bursts: {
    work: "Sends 250 moves at once to each of 100 matches",
    async run({ guest }) {
      const rooms = await inFlight(LIMITS.matchesPerPlayer, 10, () => guest.create("tictactoe"));
      const sent = rooms.flatMap((room) => Array.from({ length: 250 }, () => press(room, "h")));
      for (const { reason } of (await Promise.allSettled(sent)) as PromiseRejectedResult[]) {
        assert.deepEqual((reason as { reason: unknown }).reason, REFUSALS.notStarted);
      }
    },
  },

  "play-on": {
    work: "Plays on from the 3,000th key of such a match",
    store: finished("walk"),
    async run({ guest, stored: [id] }) {
      assert.equal(await guest.call("POST", ...playOn(id, 3000)), 200);
    },
  },

  "play-on-beyond": {
    work: "Asks eight times to play on from step 1,000,000,000 of it",
    store: finished("walk"),
    async run({ guest, stored: [id] }) {
      const began = performance.now();
      const statuses = await atOnce(8, () => guest.call("POST", ...playOn(id, 1e9)));
      assert.ok(statuses.includes(409) && statuses.every((status) => status >= 400));
      return `Refused in ${figure(performance.now() - began)} ms`;
    },
  },

  "play-on-unwanted": {
    work: "Has eight guests ask to play on from its 3,990th key, and hang up",
    store: finished("walk"),
    async run({ url, guest, stored: [id] }) {
      const others = await atOnce(8, () => Guest.at(url));
      const sockets = others.map((other) => other.pipeline(1, "POST", ...playOn(id, 3990)));
      await sleep(200);
      for (const socket of sockets) socket.destroy();
      const began = performance.now();
      assert.equal(await guest.call("POST", ...playOn(id, 1)), 200);
      return `The next is served in ${figure(performance.now() - began)} ms`;
    },
  },

  "play-on-round": {
    work: "Plays on from the 990th question of a round",
    server: OWN_GAMES,
    store: finished("round"),
    async run({ guest, stored: [id] }) {
      assert.equal(await guest.call("POST", ...playOn(id, 990)), 200);
    },
  },

  pipelines: {
    work: "Pipelines 60 and 5,000 requests for a turn on the largest Nuggets map, and reads nothing",
    async run({ guest }) {
      const id = await guest.open("nuggets", nuggetsOn(0));
      await guest.call("POST", `/api/matches/${id}/start`);
      const sockets = [60, 5000].map((n) => guest.pipeline(n, "GET", `/api/matches/${id}/turn`));
      await sleep(PLAY_MS);
      await expectTurn(guest, id, 0);
      for (const socket of sockets) socket.destroy();
    },
    note: moreMemory,
  },

  waking: {
    work: "Wakes twenty such matches at once",
    server: { limits: { sleepMs: 100, httpAwayMs: 100 } },
    async run({ guest }) {
      const ids = await inFlight(20, 1, async (n) => {
        const id = await guest.open("nuggets", nuggetsOn(n));
        await guest.call("POST", `/api/matches/${id}/start`);
        return id;
      });
      await sleep(500);
      await atOnce(ids.length, (n) => expectTurn(guest, ids[n], 0));
    },
  },

  polls: {
    work: "Has 100 long polls answered at once, then asks for 300 turns at once, in such a match",
    async run({ guest }) {
      const id = await guest.open("nuggets", nuggetsOn(0));
      const polls = atOnce(LIMITS.pollsPerPlayer, () => expectTurn(guest, id, 30));
      await sleep(500);
      await guest.call("POST", `/api/matches/${id}/start`);
      await polls;
      await atOnce(300, () => guest.call("GET", `/api/matches/${id}/turn`));
    },
  },

  "fine-view": changes(999, "a large view"),
  view: changes(5000, "a very large one"),
  "largest-view": changes(6400, "near the limit"),

  undo: {
    work: "Moves and takes it back, 100 times at once, in the largest cube with eight seats",
    async run({ guest }) {
      const options = { size: 8, players: 8 };
      const room = await withBots(await guest.create("tictactoe", options, { private: true }), 7);
      while (room.state.awaited !== "0") await sleep(5);
      const move = freeCorner(room);
      await atOnce(200, (n) => (n % 2 ? room.request("undo") : room.request("move", { move })));
    },
  },

  loop: {
    work: "Makes a move whose rules never return",
    limitMs: 5000,
    server: OWN_GAMES,
    async run({ guest }) {
      const room = await guest.create("endless");
      await assert.rejects(room.request("move", { move: {} }), { reason: REFUSALS.matchOver });
      assert.equal(room.state.outcome.reason, "aborted");
      return "That match alone is aborted";
    },
  },
};

function playOn(id: string, step: number): [path: string, body: object] {
  return [`/api/matches/${id}/play-on`, { step, seat: 0 }];
}

function press(room: Match, key: string): Promise<unknown> {
  return room.request("move", { move: { key } }, { timeout: 120_000 });
}

async function expectTurn(guest: Guest, id: string, seconds: number): Promise<void> {
  assert.equal(await guest.call("GET", `/api/matches/${id}/turn?seconds=${seconds}`), 200);
}

function freeCorner({ state }: Match): object {
  const { cells } = (state as unknown as { shared: { cells: number[] } }).shared;
  return { x: cells[0] ? 3 : 0, y: 0, z: 0 };
}
