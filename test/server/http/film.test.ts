import assert from "node:assert/strict";
import { throughJson } from "../../../rules/data.ts";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { outlineOf, stillOf } from "../../../rules/replay/film.ts";
import { ReplayPlayer } from "../../../rules/replay/player.ts";
import { adding, writeFiles } from "../../support/game-files.ts";
import { httpGuest } from "../../support/http.ts";
import { useServer } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";

const GAME = adding('(match.emit({ type: "added" }, 0), assertThread(), 1)', {
  above: `import { isMainThread } from "node:worker_threads";
    const assertThread = () => { if (isMainThread && globalThis.isReplaying) throw new Error(); };`,
  rules: 'own: (world) => ({ twice: 2 * world.total }), fixed: () => ({ board: "large" }),',
});

describe("a replay that the server plays", () => {
  const server = useServer({ games: [writeFiles({ "game.ts": GAME })] });
  const get = (path: string) => fetch(`${server.url}/api/matches/${path}`);
  const json = async (path: string) => (await get(path)).json();
  after(() => delete globalThis.isReplaying);

  it("is, for each viewer and from any position, what the rules give, off the main thread", async () => {
    const guest = await httpGuest(server.url);
    const { id } = await guest.create("adding");
    await guest.move(id, "add");
    assert.equal((await get(`${id}/film`)).status, 404);
    for (let move = 1; move < 6; move++) await guest.move(id, "add");
    await until(async () => (await get(`${id}/replay`)).ok);
    const replay = parseReplayFile(await (await get(`${id}/replay`)).text());
    const player = new ReplayPlayer(server.service.catalog.get("adding")!.game.rules, replay);
    const outline = throughJson(outlineOf(player));
    const expected = (eyes, from: number) =>
      [0, 1, 2, 3, 4, 5, 6].slice(from).map((position) => {
        player.seek(position);
        const { view, ...still } = stillOf(player, eyes);
        return throughJson({ ...still, view: { ...view, fixed: undefined } });
      });
    const wishes = [
      [0, 4],
      ["spectator", 0],
      [0, 0],
      [0, 6],
    ] as const;
    const stills = wishes.map(([eyes, from]) => expected(eyes, from));

    globalThis.isReplaying = true;
    assert.deepEqual(await json(`${id}/film`), outline);
    for (const [index, [eyes, from]] of wishes.entries()) {
      const sent = [];
      // A page ends early on a busy machine.
      while (sent.length < 7 - from) {
        sent.push(
          ...(await json(`${id}/film?from=${from + sent.length}${eyes === 0 ? "&seat=0" : ""}`)),
        );
      }
      assert.deepEqual(
        sent.map(({ emitted: _emitted, delayMs: _delayMs, ...still }) => still),
        stills[index],
      );
      assert.equal(sent.at(-1).emitted.length, eyes === 0 ? 1 : 0);
    }
    assert.equal((await get(`${id}/film?from=-1`)).status, 400);
    assert.equal((await json(`${id}/film?from=99`))[0].phase, "over");
  });
});

describe("a replay in which one position throws", () => {
  const game = adding(1, {
    above: 'import { isMainThread } from "node:worker_threads";',
    rules: "own({ total }) { if (total === 4 && !isMainThread) throw new Error(); return {}; },",
  });
  const server = useServer({ games: [writeFiles({ "game.ts": game })] });

  it("has all those before it", async () => {
    const guest = await httpGuest(server.url);
    const { id } = await guest.create("adding");
    for (let move = 0; move < 6; move++) await guest.move(id, "add");
    const get = (path: string) => fetch(`${server.url}/api/matches/${id}/${path}`);
    await until(async () => (await get("replay")).ok);
    const firsts = [];
    for (const from of [0, 3, 4]) {
      const page = await get(`film?from=${from}&seat=0`);
      firsts.push(page.ok ? (await page.json())[0].view.shared.total : "refused");
    }
    assert.deepEqual(firsts, [0, 3, "refused"]);
  });
});
