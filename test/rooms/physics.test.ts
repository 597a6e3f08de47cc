import assert from "node:assert/strict";
import { connect, newGuest } from "../../client/net/connection.ts";
import { scarabs } from "../../examples/scarabs/game.ts";
import { stringify } from "../../rules/pack.ts";
import { parseReplayFile } from "../../rules/replay/file.ts";
import { ReplayPlayer } from "../../rules/replay/player.ts";
import { heap } from "../fixtures/real-time/heap.ts";
import { roomOf } from "../support/rooms.ts";
import { testServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { useHandTicks } from "../support/ticks.ts";
import { useLatestFeed } from "../support/feed.ts";
import { until } from "../support/until.ts";

const LIBRARIES = [
  {
    name: "planck",
    game: scarabs,
    file: "../../examples/scarabs/game.ts",
    input: { dx: 1, flick: true },
  },
  { name: "Rapier", game: heap, file: "../fixtures/real-time/heap.ts", input: { push: true } },
] as { name: string; game: any; file: string; input: object }[];

describe("a game on a physics library, built as installed", () => {
  const tick = useHandTicks();
  const feed = useLatestFeed();

  for (const { name, game, file, input } of LIBRARIES) {
    it(`is predicted, goes on from a snapshot and replays to the same end, with ${name}`, async () => {
      const settings = { games: [new URL(file, import.meta.url)], data: tempFolder() };
      let server = await testServer(settings);
      const { url, port } = server;
      const match: any = await connect({ url, token: (await newGuest(url)).token }).create(game);
      try {
        while (match.seats.length < match.minSeats) await match.hosting.addBot("hard");
        await until(() => match.canMove);
        const machine = () => roomOf(match.id).driver.match.machine;
        const stateOf = () => machine().state;
        const textOf = (world: unknown) => stringify(game.rules, world);
        const served = () => stringify(machine().rules, stateOf().world);
        const shown = () => textOf(match.view.shared);
        await tick(match.id, 900);
        await until(() => shown() === served());

        const held = Object.entries(feed().held.inputs).filter(([, each]) => each);
        assert.equal(held.length, match.seats.length - 1, "it is told each bot's input");

        match.steer(input);
        await until(() => textOf(match.frame().shared) !== shown());
        match.steer(undefined);
        await tick(match.id, 30);
        const { turns } = stateOf();
        await server.stop();
        server = await testServer({ ...settings, port });
        await until(() => match.canMove);
        assert.equal(stateOf().turns, turns);
        while (stateOf().phase !== "over") await tick(match.id, 300);

        const text = await (await fetch(`${url}/api/matches/${match.id}/replay`)).text();
        const player = new ReplayPlayer(game.rules, parseReplayFile(text));
        player.seek(player.length);
        assert.equal(textOf(player.state.world), served());
        assert.deepEqual(player.state.outcome, stateOf().outcome);
        const [still] = await (await fetch(`${url}/api/matches/${match.id}/film?from=0`)).json();
        player.seek(0);
        assert.equal(JSON.stringify(still.view.shared), textOf(player.state.world));
      } finally {
        match.leave();
        await server.stop();
      }
    });
  }
});
