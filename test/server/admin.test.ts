import assert from "node:assert/strict";
import { CLOSE_CODES } from "../../schema/protocol.ts";
import { ADMIN, adminAt, basic } from "../support/admin.ts";
import { DESKTOP, useBrowser } from "../support/browser.ts";
import { refusalOf, sdkGuest, startedMatch } from "../support/sdk.ts";
import { testServer, type TestServer } from "../support/server.ts";
import { until } from "../support/until.ts";

describe("the admin port", () => {
  let server: TestServer;
  let admin: ReturnType<typeof adminAt>;
  beforeEach(async () => {
    server = await testServer(ADMIN);
    admin = adminAt(server.adminUrl!);
  });
  afterEach(() => server.stop());

  const call = (id: string, method: string, args = "[]") =>
    `/monitor/api/room/call?${new URLSearchParams({ roomId: id, method, args })}`;
  const OWN_PAGE = { "sec-fetch-site": "same-origin" };

  it("asks for the password everywhere, and has nothing on the players' port", async () => {
    for (const path of ["/", "/monitor", "/monitor/api", "/monitor/assets/a.js", "/metrics"]) {
      for (const headers of [{}, basic("wrong"), basic(ADMIN.adminPassword, "root")]) {
        assert.equal((await fetch(server.adminUrl + path, { headers })).status, 401, path);
      }
    }
    for (const path of ["/monitor", "/metrics"]) {
      assert.equal((await admin.get(path)).status, 200);
      assert.notEqual((await adminAt(server.url).get(path)).status, 200);
    }
  });

  it("shuts out an address after 30 wrong passwords", async () => {
    for (let i = 0; i < 40; i++) assert.equal((await admin.get("/monitor/")).status, 200);
    for (let i = 0; i < 30; i++) assert.equal((await admin.get("/", basic("wrong"))).status, 401);
    assert.equal((await admin.get("/")).status, 429);
  });

  it("shows no secret of a live match, and logs none, nor any token", async () => {
    const seed = "a-seed-to-keep";
    const { id, guests, rooms } = await startedMatch(server.url, "blackjack", 2, { seed });
    const { record, machine } = server.service.roomServices.rooms.get(id)!.driver.match;
    const seen = await admin.json(`/monitor/api/room?roomId=${id}`);
    assert.deepEqual(seen.state.shared, rooms[0].state.shared.toJSON());
    assert.ok(rooms[0].state.own.has("0") && !("own" in seen.state));
    const paths = ["/", `/?match=${id}`, "/monitor/api", `/monitor/api/room?roomId=${id}`];
    const pages = await Promise.all(paths.map(admin.text));
    for (const page of pages) assert.ok(page.includes(id), page);

    await admin.act("end", { match: id });
    const lines = server.logs.map((line) => JSON.parse(line)).filter(({ match }) => match === id);
    assert.deepEqual(
      lines.map(({ msg }) => msg),
      ["room opened", "the operator ended the match"],
    );
    const secrets = [seed, record.header.secret, machine.state.random.key, guests[0].token];
    const all = [...pages, await admin.text("/metrics"), ...server.logs].join();
    for (const secret of secrets) assert.ok(!all.includes(secret), secret);
  });

  it("runs no room method but the two that are listed", async () => {
    const { id, rooms } = await startedMatch(server.url, "tictactoe", 2);
    for (const method of ["getInspectData", "_editStateProperty", "broadcast", "record", "halt"]) {
      assert.equal((await admin.get(call(id, method), OWN_PAGE)).status, 403, method);
    }
    const kick = call(id, "_forceClientDisconnect", JSON.stringify([rooms[1].sessionId]));
    assert.equal((await admin.get(kick, OWN_PAGE)).status, 200);
    await until(() => rooms[1].closed === CLOSE_CODES.removed && rooms[0].state.phase === "over");
  });

  it("changes nothing for a request from another site", async () => {
    const { id } = await startedMatch(server.url, "tictactoe", 2);
    const others = [
      { "sec-fetch-site": "cross-site" },
      { "sec-fetch-site": "same-site" },
      { origin: server.url },
      { origin: "null" },
      { referer: `${server.url}/` },
    ];
    for (const headers of others) {
      assert.equal((await admin.act("end", { match: id }, headers)).status, 403);
    }
    for (const headers of [...others, {}]) {
      assert.equal((await admin.get(call(id, "disconnect"), headers)).status, 403);
    }
    assert.equal((await server.service.store.summary(id))!.phase, "playing");
  });

  it("ends a match without a result, and says what is wrong with a bad request", async () => {
    const { id, rooms } = await startedMatch(server.url, "tictactoe", 2);
    const refusal = async (action: string, body: unknown) => {
      const response = await admin.act(action, body);
      return `${response.status} ${((await response.json()) as any).error}`;
    };
    assert.match(await refusal("remove", { match: id, player: "nobody" }), /404 That player/);
    assert.equal((await admin.act("end", { match: id })).status, 200);
    await until(() => rooms[0].state.outcome.reason === "stopped");
    assert.equal((await server.service.store.summary(id))!.rated, false);
    assert.equal(await refusal("end", { match: id }), "409 The match is over.");
    assert.match(await refusal("end", { match: "constructor" }), /404 No server has/);
    assert.match(await refusal("end", {}), /400 Bad request: match/);
    assert.match(await refusal("notice", { text: "x".repeat(301) }), /400 .*at most 300/);
  });

  it("puts a banned player out of their match, and keeps them out until the ban is lifted", async () => {
    const { id, guests, rooms } = await startedMatch(server.url, "blackjack", 3);
    await admin.act("ban", { player: guests[1].id, reason: "spam" });
    await until(() => rooms[1].closed === CLOSE_CODES.removed);
    await until(() => rooms[0].state.seats[1].out === "removed");
    assert.equal(await refusalOf(guests[1].joinById(id)), "You are banned: spam");
    assert.equal(await refusalOf(guests[1].create("oneleft")), "You are banned: spam");
    await admin.act("unban", { player: guests[1].id });
    await guests[1].create("oneleft");
  });

  it("refuses to ban an id that nobody has, but bans someone who only watches", async () => {
    const answer = await admin.act("ban", { player: "mistyped" });
    assert.match(`${answer.status} ${await answer.text()}`, /^404 .*No player has that id/);
    const { id } = await startedMatch(server.url, "tictactoe", 2);
    const guest = await sdkGuest(server.url);
    const watching = await guest.joinById(id, { spectate: true });
    await admin.act("ban", { player: guest.id });
    await until(() => watching.closed === CLOSE_CODES.removed);
  });

  it("shows the matches that use the most time first", async () => {
    const { id } = await startedMatch(server.url, "tictactoe", 2);
    await startedMatch(server.url, "tictactoe", 2);
    const { clock, rooms } = server.service.roomServices;
    rooms.get(id)!.driver.usage.add(clock.now() - 30_000, clock.now());
    const [, busiest] = (await admin.text("/")).split("Busiest in this process");
    const [, first, share] = /<code>(.+?)<\/code>.*?([\d.]+)%/s.exec(busiest)!;
    assert.deepEqual([first, Number(share) > 25], [id, true]);
  });

  it("counts matches, players, moves, refusals, times and bytes", async () => {
    const { rooms } = await startedMatch(server.url, "tictactoe", 2);
    await rooms[0].request("move", { move: { x: 0, y: 0, z: 0 } });
    await refusalOf(rooms[0].request("move", { move: { x: 1, y: 0, z: 0 } }));
    await startedMatch(server.url, "wolf", 1);
    const ticked = /^roomwright_tick_seconds_count\{game="wolf"\} [1-9]/m;
    const text = await until(async () => {
      const metrics = await admin.text("/metrics");
      return ticked.test(metrics) && metrics;
    });
    for (const line of [
      'roomwright_matches{game="tictactoe",phase="playing"} 1\n',
      'roomwright_players{game="tictactoe",role="seated"} 2\n',
      'roomwright_moves_total{game="tictactoe"} 1\n',
      'roomwright_refusals_total{game="tictactoe"} 1\n',
      "roomwright_healthy 1\n",
      "nodejs_eventloop_lag_p99_seconds ",
    ]) {
      assert.ok(String(text).includes(line), line);
    }
    for (const name of ["commit_seconds_count", '"sent"}', '"received"}']) {
      assert.match(String(text), new RegExp(`${name} [1-9]`));
    }
  });

  describe("in a browser", () => {
    const browser = useBrowser();

    it("works by its forms and by the monitor, with nothing from another host", async () => {
      const name = "<img src=x onerror=alert(1)>";
      const room = await (await sdkGuest(server.url, name)).create("oneleft");
      const httpCredentials = { username: "admin", password: ADMIN.adminPassword };
      const page = await browser.newPage({ ...DESKTOP, httpCredentials });
      const origins = new Set<string>();
      page.on("request", (request) => origins.add(new URL(request.url()).origin));

      await page.goto(server.adminUrl!);
      await page.getByLabel("Notice").fill('Back at "noon"');
      await page.getByRole("button", { name: "Post" }).click();
      await until(() => room.state.notice === 'Back at "noon"');
      await page.getByRole("link", { name: room.roomId }).first().click();
      await page.getByRole("cell", { name, exact: true }).waitFor();

      await page.getByRole("link", { name: "Monitor" }).click();
      await page.getByRole("button", { name: "Inspect" }).click();
      await page.getByText(room.sessionId).waitFor();
      await page.getByRole("button", { name: "Dispose" }).click();
      await until(() => room.state.outcome.reason === "stopped");
      assert.deepEqual([...origins], [server.adminUrl]);
    });
  });
});
