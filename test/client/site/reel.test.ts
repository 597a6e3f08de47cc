import assert from "node:assert/strict";
import { connect } from "../../../client/index.ts";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { adding, writeFiles } from "../../support/game-files.ts";
import { httpGuest } from "../../support/http.ts";
import { testServer, type TestServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

/** Each still fills a page. */
const LARGE = adding(1, {
  rules: 'own: () => ({ text: globalThis.isLive ? "" : "x".repeat(1e6) }),',
});

const walking = (upgrade = "", classes = "") => `
  import { defineGame, tickRules, z } from "roomwright";
  class Walker { x = 0; }
  class Hat {}
  export const game = defineGame({ name: "walking", smooth: ["shared.walker.x"], rules: tickRules({
    seats: 1,
    classes: [{ of: Walker, save: ({ x }) => x, restore: (x) => Object.assign(new Walker(), { x }) }, ${classes}],
    input: z.object({}),
    setup: () => ({ walker: new Walker(), seen: new Set([7]) }),
    shared: (world) => world,
    predict: "step",
    step: (world) => void world.walker.x++,
    ${upgrade}
  }) });`;

describe("a page's replay that the server plays", () => {
  let server: TestServer, fetchedReel, ShownReplay;
  const data = tempFolder();
  const window = { addEventListener() {}, requestAnimationFrame() {}, cancelAnimationFrame() {} };

  async function serve(source: string) {
    await server?.stop();
    server = await testServer({
      games: [writeFiles({ "game.ts": source })],
      data,
      port: server?.port,
    });
  }
  async function shown(id: string, game = {} as any) {
    const get = () => fetch(`${server.url}/api/matches/${id}/replay`);
    await until(async () => (await get()).ok);
    const replay = parseReplayFile(await (await get()).text());
    return new ShownReplay(game, replay, await fetchedReel(id, game.rules));
  }
  async function arrive(match, go: () => void) {
    go();
    await until(() => match.target === undefined);
    return [match.position, match.fault?.code];
  }

  before(async () => {
    await serve(LARGE);
    // The site's modules read these as they load.
    const page = {
      location: new URL(server.url),
      document: { baseURI: server.url, querySelector() {} },
    };
    Object.assign(globalThis, window, page);
    try {
      ({ fetchedReel } = await import("../../../client/site/replay/reel.ts"));
      ({ ShownReplay } = await import("../../../client/site/replay/shown-replay.ts"));
    } finally {
      for (const name in page) delete globalThis[name];
    }
  });
  after(() => {
    for (const name in window) delete globalThis[name];
    delete globalThis.isLive;
    return server.stop();
  });

  it("stops only where a position is missing, and goes on once the server is back", async () => {
    globalThis.isLive = true;
    const guest = await httpGuest(server.url);
    const { id } = await guest.create("adding");
    for (let move = 0; move < 6; move++) await guest.move(id, "add");
    const match = await shown(id);
    await arrive(match, () => match.lookThrough(0));
    for (const position of [1, 2, 0]) await arrive(match, () => match.seek(position));

    await server.stop();
    const forward = () => arrive(match, () => match.step(1));
    assert.deepEqual(await forward(), [1, undefined]);
    assert.deepEqual(await forward(), [2, undefined]);
    assert.deepEqual(await forward(), [2, 0]);
    await serve(LARGE);
    assert.deepEqual(await forward(), [3, undefined]);
  });

  it('has the whole world of an upgraded match with predict: "step"', async () => {
    await serve(walking());
    const guest = await httpGuest(server.url);
    const live = await connect({ url: server.url, token: guest.token }).create("walking");
    await until(() => live.canMove);
    const newClass = "{ of: Hat, save: () => 0, restore: () => new Hat() }";
    await serve(
      walking("upgrade(world) { world.seen.add(8); world.hat ??= new Hat(); },", newClass),
    );
    await until(async () => live.link === "online" && (await live.resign()) === undefined);
    live.leave();

    const { game } = server.service.catalog.get("walking")!;
    const match = await shown(live.id, game);
    for (const position of [0, match.length]) {
      await arrive(match, () => match.seek(position));
      assert.deepEqual(match.view.shared.seen, new Set([7, 8]));
      const { walker, hat } = match.frame().shared;
      assert.deepEqual(
        [walker.constructor, hat.constructor],
        game.rules.classes!.map(({ of }) => of),
      );
    }
  });
});
