import assert from "node:assert/strict";
import { nuggets } from "../../../../games/nuggets/game.ts";
import { localMatch } from "../../../../rules/testing.ts";
import { bindUdp, Gateway } from "../../../../games/nuggets/terminal/gateway.ts";
import { sdkGuest } from "../../../support/sdk.ts";
import { testServer, type TestServer } from "../../../support/server.ts";
import { until } from "../../../support/until.ts";
import { useClassicClients } from "./classic-client.ts";

/** One player and one pile. */
const CLOSET = "+--+\n|..|\n+--+\n";
const CORRIDOR = `${".".repeat(40)}\n`;
const HALL = `${".".repeat(20)}\n`.repeat(10);

describe("the Nuggets gateway", () => {
  const classic = useClassicClients();
  let server: TestServer;
  let gateway: Gateway;
  let match: string;

  before(async () => {
    server = await testServer({ games: [nuggets], rateLimits: true });
  });
  afterEach(() => gateway.close());
  after(() => server.stop());

  async function host(mapText: string, allows = (_address: string) => true) {
    match = await server.openMatch("nuggets", {
      options: { mapText },
      seed: "1",
      start: true,
      standing: true,
    });
    gateway = new Gateway(await bindUdp("127.0.0.1", 0), { url: server.url, match, allows });
  }

  async function joined(greeting: string) {
    const client = await classic(gateway.port, greeting);
    await client.skipTo("DISPLAY");
    return client;
  }

  it("speaks the exact bytes, from joining to the scoreboard", async () => {
    await host(CLOSET);
    const left = localMatch(nuggets, { options: { mapText: CLOSET } }).world.players[0].at === 5;
    const display = (...row) => `DISPLAY\n+--+\n|${(left ? row : row.reverse()).join("")}|\n+--+\n`;
    const player = await classic(gateway.port, "PLAY Ada L");
    assert.deepEqual(await player.read(4), ["OK A", "GRID 3 4", "GOLD 0 0 250", display("@", "*")]);
    const spectator = await classic(gateway.port, "SPECTATE");
    assert.deepEqual(await spectator.read(3), ["GRID 3 4", "GOLD 0 0 250", display("A", "*")]);
    player.send("KEY k");
    assert.deepEqual(await player.read(), [display("@", "*")]);

    player.send(left ? "KEY l" : "KEY h");
    const scoreboard = "QUIT GAME OVER:\nA        250 Ada L\n";
    assert.deepEqual(await player.read(3), ["GOLD 250 250 0", display(".", "@"), scoreboard]);
    assert.deepEqual(await spectator.read(3), ["GOLD 0 0 0", display(".", "A"), scoreboard]);
  });

  it("tells everyone of each pile in a sprint, before the display", async () => {
    await host(CORRIDOR);
    const [runner, other] = [await joined("PLAY runner"), await joined("PLAY other")];
    const twin = localMatch(nuggets, { options: { mapText: CORRIDOR }, seats: 2 });
    const key = twin.world.players[0].at < 20 ? "L" : "H";
    twin.move(0, { key });
    const pickups = twin.events().map(({ event }) => event);
    assert.ok(pickups.length > 1);

    await until(() => runner.display.includes("B"));
    runner.inbox.length = 0;
    runner.send(`KEY ${key}`);
    assert.deepEqual(
      await runner.read(pickups.length),
      pickups.map(({ nuggets, unclaimed }) => `GOLD ${nuggets} ${250 - unclaimed} ${unclaimed}`),
    );
    assert.deepEqual(
      await other.read(pickups.length),
      pickups.map(({ unclaimed }) => `GOLD 0 0 ${unclaimed}`),
    );
    assert.match((await runner.read())[0], /^DISPLAY\n(@.*|.*@)\n$/);
  });

  it("answers each key of a burst with one display", async () => {
    await host(CLOSET);
    const player = await joined("PLAY burst");
    for (let batch = 0; batch < 5; batch++) {
      for (let key = 0; key < 50; key++) player.send("KEY k");
      assert.ok((await player.read(50)).every((message) => message.startsWith("DISPLAY")));
    }
    player.send("KEY Q");
    assert.deepEqual(await player.read(), ["QUIT Thanks for playing!"]);
  });

  it("seats 26 in the order of asking, and turns away the next even after one has left", async () => {
    await host(HALL);
    const players = [];
    for (let count = 0; count < 27; count++) players.push(await classic(gateway.port, "PLAY p"));
    const full = "QUIT Game is full: no more players can join.";
    const letters = Array.from("ABCDEFGHIJKLMNOPQRSTUVWXYZ", (letter) => `OK ${letter}`);
    assert.deepEqual((await Promise.all(players.map((player) => player.read()))).flat(), [
      ...letters,
      full,
    ]);

    players[1].send("KEY q");
    assert.equal(await players[1].skipTo("QUIT"), "QUIT Thanks for playing!");
    await until(() => players[0].display.includes("Z") && !players[0].display.includes("B"));
    players[26].send("PLAY again");
    assert.deepEqual(await players[26].read(), [full]);
  });

  it("gives a repeated PLAY the same seat", async () => {
    await host(HALL);
    const player = await joined("PLAY twice");
    player.send("PLAY twice");
    assert.equal(await player.skipTo("OK"), "OK A");
    assert.equal(await (await classic(gateway.port, "PLAY next")).skipTo("OK"), "OK B");
  });

  it("keeps one spectator, from a terminal or a browser", async () => {
    await host(HALL);
    const replaced = "QUIT You have been replaced by a new spectator.";
    const [first, second] = [await joined("SPECTATE"), await joined("SPECTATE")];
    assert.equal(await first.skipTo("QUIT"), replaced);
    const browser = await (await sdkGuest(server.url)).joinById(match, { spectate: true });
    assert.equal(await second.skipTo("QUIT"), replaced);
    const last = await joined("SPECTATE");
    await until(() => browser.closed);
    last.send("KEY h");
    last.send("KEY Q");
    assert.deepEqual(await last.read(2), [
      "ERROR a spectator can only quit",
      "QUIT Thanks for watching!",
    ]);
  });

  it("answers bad datagrams and strangers with ERROR, and plays on", async () => {
    await host(HALL);
    const [player, stranger] = [await joined("PLAY p"), await classic(gateway.port)];
    for (const client of [player, stranger]) {
      for (const datagram of [
        "",
        "KEY",
        "KEY x",
        "HELLO",
        Buffer.from([0, 255, 27]),
        Buffer.alloc(65_000, "PLAY "),
      ]) {
        client.send(datagram);
        assert.match((await client.read())[0], /^ERROR [a-z ]+$/);
      }
    }
    stranger.send("KEY Q");
    stranger.send("PLAY  ");
    assert.deepEqual(await stranger.read(2), [
      "ERROR not in the game",
      "QUIT Sorry - you must provide player's name.",
    ]);
    assert.match(await player.press("h"), /@/);
  });

  it("keeps a name's control characters from other terminals", async () => {
    await host(HALL);
    const [spectator, player] = [
      await joined("SPECTATE"),
      await joined("PLAY \x1b]0;x\x07\r\nB 250 me\x9b"),
    ];
    player.send("KEY Q");
    assert.equal(
      await spectator.skipTo("QUIT"),
      "QUIT GAME OVER:\nA          0 _]0;x___B 250 me_\n",
    );
  });

  it("says nothing to an address that the filter refuses", async () => {
    let heard = 0;
    await host(HALL, () => ++heard > 1);
    const refused = await classic(gateway.port, "PLAY refused");
    await until(() => heard === 1);
    assert.equal(await (await classic(gateway.port, "PLAY allowed")).skipTo("OK"), "OK A");
    assert.deepEqual(refused.inbox, []);
  });

  it("shows a spectator all of the largest map in one datagram, and caps repeats", async () => {
    const largest = `${".#".repeat(1559)}\n`.repeat(21);
    await host(largest);
    const spectator = await joined("SPECTATE");
    assert.equal(spectator.display.replaceAll("*", "."), largest);
    for (let repeat = 0; repeat < 40; repeat++) spectator.send("SPECTATE");
    spectator.send("KEY Q");
    await until(() => spectator.inbox.includes("QUIT Thanks for watching!"));
    assert.ok(spectator.inbox.filter((message) => message.startsWith("DISPLAY")).length < 20);
  });
});
