import assert from "node:assert/strict";
import { FOR_ITS_PLAYERS } from "../../../server/http/disclosure.ts";
import { httpAs, httpDuel, httpGuest } from "../../support/http.ts";
import { useServer } from "../../support/rooms.ts";
import { sdkGuest, startedMatch } from "../../support/sdk.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const get = (url: string, token?: string) =>
  fetch(url, { headers: token ? { authorization: `Bearer ${token}` } : {} });

describe("what a stranger may read of a match", () => {
  let deck: unknown;
  beforeEach(() => void (deck = undefined));
  const server = useServer({ hooks: { seatData: () => deck } });

  it("is not the rematch of a private one", async () => {
    const stranger = await sdkGuest(server.url);
    for (const isPrivate of [true, false]) {
      const { id, guests, rooms } = await startedMatch(server.url, "race", 2, {
        private: isPrivate,
      });
      await rooms[0].request("resign");
      await Promise.all(rooms.map((room) => room.request("rematch")));
      const rematchFor = async (token?: string) =>
        (await (await get(`${server.url}/api/matches/${id}`, token)).json()).rematch;
      const next = await until(() => rematchFor(guests[1].token));
      for (const token of [stranger.token, "forged", undefined]) {
        assert.equal(await rematchFor(token), isPrivate ? undefined : next);
      }
    }
  });

  it("is not a journal that holds seat data, to download or to play on from", async () => {
    const stranger = await httpGuest(server.url);
    for (deck of [undefined, ["ace"], null]) {
      const { id, ann, bob } = await httpDuel(server.url, "race");
      await ann.move(id, { add: 1 });
      await bob.call("POST", `/matches/${id}/resign`);
      const statusFor = async (token?: string) =>
        (await get(`${server.url}/api/matches/${id}/replay`, token)).status;
      const playOn = ({ call }) => call("POST", `/matches/${id}/play-on`, { step: 0, seat: 0 });
      const others = deck === undefined ? 200 : 403;
      assert.deepEqual(
        [await statusFor(bob.token), await statusFor(stranger.token), await statusFor()],
        [200, others, others],
      );
      assert.equal((await playOn(bob)).status, 200);
      assert.equal((await playOn(stranger)).error, others === 403 ? FOR_ITS_PLAYERS : undefined);
    }
  });

  it("depends on every seat, however late it was taken, and on no move", async () => {
    const header = { game: "race", version: 1, options: {}, secret: "s" };
    const moves = Array(1500).fill({ type: "move", seat: 0, move: { type: "join", data: 1 } });
    for (const [id, data, status] of [
      ["late", { deck: [] }, 403],
      ["none", undefined, 200],
    ] as const) {
      const write = { id, epoch: 1, roster: { phase: "playing", seats: [] } };
      const record = {
        id,
        createdAt: 1,
        header,
        creator: "",
        table: "",
        matchmakingKey: "",
        ratable: false,
      };
      const result = { outcome: { winners: [0], reason: "goal" }, world: "w" };
      await server.service.store.append({ ...write, record, first: 0, entries: moves } as any);
      await server.service.store.append({
        ...write,
        first: moves.length,
        entries: [...moves, { type: "join", player: "p", name: "P", data }],
        ending: { result, rated: false, at: 2 },
      } as any);
      assert.equal((await get(`${server.url}/api/matches/${id}/replay`)).status, status);
    }
  });
});

describe("behind an application's login", () => {
  const site = tempFolder();
  writeFileSync(join(site, "index.html"), '<base href="./" />');
  const server = useServer({
    // Only a game that a build holds can be filmed.
    games: [new URL("../../support/games.ts", import.meta.url)],
    site,
    hooks: {
      identify: ({ token }) => (token?.startsWith("user") ? { id: token, name: token } : undefined),
    },
  });

  it("every read that tells of players takes that login", async () => {
    const [ann, bob] = ["user-ann", "user-bob"].map((token) => httpAs(server.url, token));
    const { id } = await ann.create("race");
    await bob.join(id);
    await ann.call("POST", `/matches/${id}/resign`);

    const { paths } = await (await get(`${server.url}/api/openapi.json`)).json();
    const open = [];
    for (const [path, { get: operation }] of Object.entries<any>(paths)) {
      if (!operation) continue;
      const filled = path.replace("{id}", path.includes("players") ? ann.token : id);
      const url = server.url + filled.replace("{game}", "race");
      assert.equal((await get(url, ann.token)).status, 200, path);
      const { status } = await get(url, "nobody");
      assert.equal(status, operation.security.length > 0 ? 401 : 200, path);
      if (status === 200) open.push(path);
    }
    assert.deepEqual(open.sort(), ["/api/games", "/api/openapi.json", "/api/site", "/healthz"]);

    const page = async (token?: string) => (await get(`${server.url}/m/${id}`, token)).text();
    await until(async () => /og:title.*user-ann/.test(await page(bob.token)));
    assert.doesNotMatch(await page(), /user-ann/);
  });
});
