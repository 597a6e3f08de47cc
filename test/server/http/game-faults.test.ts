import assert from "node:assert/strict";
import { defineGame, flowRules, z } from "../../../rooms/index.ts";
import { httpDuel, httpGuest } from "../../support/http.ts";
import { useServer } from "../../support/rooms.ts";
import { refusalOf, sdkGuest } from "../../support/sdk.ts";

const planted = (place: string) => assert.fail(`planted in ${place}`);

const picks = defineGame({
  name: "picks",
  rules: flowRules({
    options: z.object({ fault: z.string().default("") }),
    seats: ({ fault }) => (fault === "seats" ? planted(fault) : { min: 2, max: 2 }),
    setup: ({ fault }) => ({ fault, asked: 0 }),
    shared: (world) => world,
    *round(world, match) {
      const text = (place: string) => () =>
        world.asked > 0 && world.fault === place ? planted(place) : place;
      const question = { choices: () => [1, 2], label: text("label"), title: text("title") };
      yield* match.ask(world.asked % 2, "pick", question);
      world.asked++;
    },
  }),
});

describe("a game's code that throws", () => {
  const server = useServer({ games: [picks] });
  const logged = (place: string) =>
    server.logs.filter((line) => line.includes(`planted in ${place}`));

  for (const fault of ["label", "title"]) {
    it(`in a ${fault}, with seats over HTTP, ends that match and answers them all`, async () => {
      const { id, ann, bob } = await httpDuel(server.url, "picks", { options: { fault } });
      const waiting = bob.turn(id, 20);
      await ann.move(id, { answer: 1 });
      for (const { status, outcome } of [await waiting, await ann.turn(id, 20)]) {
        assert.deepEqual([status, outcome.reason], [200, "aborted"]);
      }
      assert.equal((await server.service.store.summary(id))!.outcome!.reason, "aborted");
      assert.equal(logged(fault).length, 1);
      assert.equal((await server.service.roomServices.call(id, "inspect", [])).state.phase, "over");
    });
  }

  it("in seats is the server's fault, and its cause is for the log alone", async () => {
    const settings = { options: { fault: "seats" } };
    const sentence = "The game failed to make this match.";
    const { status, error } = await (await httpGuest(server.url)).create("picks", settings);
    assert.deepEqual([status, error], [500, sentence]);
    const page = await sdkGuest(server.url);
    await assert.rejects(page.create("picks", settings), { code: 500, message: sentence });
    assert.equal(await refusalOf(page.joinOrCreate("picks", settings)), sentence);
    assert.equal(logged("seats").length, 3);
  });
});
