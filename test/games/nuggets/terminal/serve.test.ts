import assert from "node:assert/strict";
import { loadMap } from "../../../../games/nuggets/terminal/map-file.ts";
import { sdkGuest } from "../../../support/sdk.ts";
import { tempFolder } from "../../../support/temp-folder.ts";
import { until } from "../../../support/until.ts";
import { mapFile, spawnNuggets, useClassicClients } from "./classic-client.ts";

describe("roomwright nuggets serve", () => {
  const classic = useClassicClients();

  it("refuses a bad map, and says where the fault is", async () => {
    await assert.rejects(loadMap(mapFile("+--+\n|.\t|\n"), "1"), /cave\.txt:2:3: a tab is not/);
  });

  it("reads UTF-16 and shipped maps, and refuses an endless or missing file", async () => {
    assert.equal(
      (await loadMap(mapFile(Buffer.from("\ufeff.#.\r\n", "utf16le")), "1")).terrain,
      ".#.",
    );
    assert.equal((await loadMap("keep", "1")).rows, 23);
    assert.deepEqual(await loadMap("generated", "1"), await loadMap("generated", "1"));
    await assert.rejects(loadMap("/dev/zero", "1"), /too large/);
    await assert.rejects(loadMap("nowhere.txt", "1"), /no such file[^]*one of: generated, keep/);
  });

  it("gives each player their place, purse and map after SIGKILL, and the spectator theirs, then prints the scoreboard and exits", async () => {
    const args = ["keep", "3", "--data", tempFolder()];
    const first = await spawnNuggets(...args);
    const terminal = await classic(first.udpPort, "PLAY terminal");
    await terminal.skipTo("DISPLAY");
    const guest = await sdkGuest(first.url, "browser");
    const before = await guest.joinById(first.match);
    for (const key of "LJHKNYUBLLKHJJ") {
      await terminal.press(key);
      await before.request("move", { move: { key } });
    }
    await terminal.press("j");
    await before.request("hello");
    const { shared, own } = before.state.toJSON();
    const { display } = terminal;
    assert.ok(shared.purses.every((purse) => purse > 0) && own[1].seen.length > 1);
    const spectator = await classic(first.udpPort, "SPECTATE");
    await spectator.skipTo("DISPLAY");

    first.child.kill("SIGKILL");
    await first.exited;
    spectator.inbox.length = 0;
    terminal.inbox.length = 0;
    const second = await spawnNuggets(...args);
    assert.deepEqual(
      [second.match, second.udpPort, second.url],
      [first.match, first.udpPort, first.url],
    );
    assert.deepEqual(await terminal.read(4), [
      "OK A",
      "GRID 23 73",
      `GOLD 0 ${shared.purses[0]} ${shared.unclaimed}`,
      `DISPLAY\n${display}`,
    ]);
    assert.deepEqual(await spectator.read(2), ["GRID 23 73", `GOLD 0 0 ${shared.unclaimed}`]);
    const after = await guest.joinById(second.match);
    assert.deepEqual([after.state.shared.toJSON(), after.state.own.toJSON()], [shared, own]);

    terminal.send("KEY Q");
    await until(() => after.state.seats[0].out);
    await after.request("resign");
    assert.equal(await second.exited, 0);
    const [a, b] = shared.purses.map((purse) => String(purse).padStart(10));
    assert.ok(
      second.stdout.endsWith(`GAME OVER:\nA ${a} terminal\nB ${b} browser\n`),
      second.stdout,
    );
  });
});
