import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sdkGuest, type SdkGuest } from "../../support/sdk.ts";
import { testServer, type TestServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";

describe("the site's routes", () => {
  let server: TestServer;
  before(async () => {
    const site = tempFolder();
    writeFileSync(join(site, "index.html"), `<head><base href="/" /></head>`);
    server = await testServer({ site });
  });
  after(() => server.stop());

  const guests = (...names: string[]) => Promise.all(names.map((n) => sdkGuest(server.url, n)));
  const html = async (path: string) => (await fetch(server.url + path)).text();

  async function api(path: string, guest?: SdkGuest, init: RequestInit = {}): Promise<any> {
    const headers = guest && { authorization: `Bearer ${guest.token}` };
    return (await fetch(`${server.url}/api/${path}`, { headers, ...init })).json();
  }

  /** Without a `winner`, a bot wins. */
  async function resigned(loser: SdkGuest, winner?: SdkGuest, settings = {}) {
    const room = await loser.create("tictactoe", settings);
    const other = await winner?.joinById(room.roomId);
    if (!other) await room.request("addBot", { level: "easy" });
    await until(() => room.state.phase === "playing");
    for (const [x, each] of (other ? [room, other] : []).entries()) {
      await each.request("move", { move: { x, y: 0, z: 0 } });
    }
    await room.request("resign");
    return room.roomId;
  }

  it("rate a public match, and show it on the leaderboard and in both histories", async () => {
    const [ann, bob] = await guests("Ann", "Bob");
    const id = await resigned(bob, ann);
    const [[first], [second]] = await Promise.all(
      [ann, bob].map((each) => server.service.store.rankingsOf(each.id)),
    );
    assert.deepEqual([first.name, first.wins, second.name, second.wins], ["Ann", 1, "Bob", 0]);
    assert.ok(first.rating > 1000 && second.rating < 1000);
    for (const { player, rating } of [first, second]) {
      const [match] = (await api(`players/${player}`)).history;
      assert.equal(match.id, id);
      assert.equal(match.seats.find((s: any) => s.player === player).ratingChange, rating - 1000);
    }
    assert.deepEqual(await api("leaderboards/tictactoe"), []);
    for (const other of await guests("Cy", "Di")) await resigned(other, ann);
    const listed = (await api("leaderboards/tictactoe")).map(({ name, wins }: any) => [name, wins]);
    assert.deepEqual(listed, [["Ann", 3]]);
  });

  it("rate no match that is private, seeded, has other options or has a bot", async () => {
    const [cat, dan] = await guests("Cat", "Dan");
    await resigned(cat, dan, { private: true });
    await resigned(cat, dan, { seed: "1" });
    await resigned(cat, dan, { options: { turnSeconds: 30 } });
    await resigned(cat);
    const { standings, history } = await api(`players/${cat.id}`, cat);
    assert.deepEqual(standings, []);
    assert.deepEqual(
      history.map(({ rated }: any) => rated),
      [false, false, false, false],
    );
  });

  it("show a private match in a history only to its own player", async () => {
    const [eve, fay] = await guests("Eve", "Fay");
    const open = await resigned(eve, fay);
    const hidden = await resigned(eve, fay, { private: true });
    const seenBy = async (guest?: SdkGuest) =>
      new Set((await api(`players/${eve.id}`, guest)).history.map(({ id }: any) => id));
    assert.deepEqual(await seenBy(eve), new Set([hidden, open]));
    assert.deepEqual(await seenBy(fay), new Set([open]));
    assert.deepEqual(await seenBy(), new Set([open]));
  });

  it("carry a new name to the leaderboard and the player's page", async () => {
    const [hal, ...others] = await guests("Hal", "Gus", "Ida", "Jo");
    for (const other of others) await resigned(other, hal);
    await api("me", hal, { method: "PATCH", body: JSON.stringify({ name: "Henry" }) });
    const standings = await api("leaderboards/tictactoe");
    assert.equal(standings.find(({ player }: any) => player === hal.id).name, "Henry");
    assert.equal((await api(`players/${hal.id}`)).name, "Henry");
  });

  it("list each game's public matches, however many another game has", async () => {
    const [ivy] = await guests("Ivy");
    const quiet = await ivy.create("blackjack");
    await ivy.create("blackjack", { private: true });
    await Promise.all(Array.from({ length: 30 }, () => ivy.create("tictactoe")));
    await until(async () => (await api("matches?game=tictactoe")).length === 25);
    assert.deepEqual(
      (await api("matches?game=blackjack")).map(({ id }: any) => id),
      [quiet.roomId],
    );
  });

  it("tell a chat program what a link leads to, with names as text", async () => {
    const [host] = await guests(`"><b>$&`);
    const { roomId } = await host.create("oneleft");
    const title = `"og:title" content="Play One Left with &#34;&#62;&#60;b&#62;$&#38;"`;
    assert.ok((await html(`/m/${roomId}`)).includes(title));
    assert.match(await html("/g/wolf"), /"og:title" content="Wolf"/);
    assert.equal(await html("/m/none"), `<head><base href="../" /></head>`);
  });
});
