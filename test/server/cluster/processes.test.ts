import assert from "node:assert/strict";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { deploy, type Deployment, type Member } from "../../../loadtest/faults/deployment.ts";
import { ask, startPostgres, startRedis, type Service } from "../../../loadtest/faults/services.ts";
import { nuggets, wolf } from "../../../games/index.ts";
import { NO_PICTURES } from "../../client/site/site.ts";
import { ADMIN, adminAt } from "../../support/admin.ts";
import { buildSite, useBrowser } from "../../support/browser.ts";
import { needs } from "../../support/programs.ts";
import { until } from "../../support/until.ts";
import { duel, duels, health } from "./duels.ts";

describe("two processes behind nginx, under /games/", function () {
  this.timeout(180_000);
  needs("nginx", "redis-server", "postgres", "initdb");
  let redis: Service;
  let postgres: Service;
  let site: Deployment;
  before(async () => {
    [redis, postgres] = await Promise.all([startRedis(), startPostgres()]);
    site = await deploy({
      database: postgres.url,
      redis: redis.url,
      processes: 2,
      adminPassword: ADMIN.adminPassword,
      flags: ["--site", await buildSite()],
      // A process that waited for a reservation to expire would then never stop.
      env: { COLYSEUS_SEAT_RESERVATION_TIME: "3600" },
    });
  });
  beforeEach(() => Promise.all(site.members.map((member) => member.start())));
  afterEach(() => {
    const crashes = site.logs.filter(({ level, msg }) => !level || /unhandled/.test(msg));
    assert.deepEqual(crashes, []);
  });
  after(() => Promise.all([site, redis, postgres].map((each) => each?.remove())));

  /** The public address in each listing, by match id, as the monitor of `member` shows them. */
  async function listings(member: Member): Promise<Map<string, string>> {
    const { rooms = [] } = await adminAt(member.adminUrl).json("/monitor/api");
    return new Map(rooms.map((room: any) => [room.roomId, room.publicAddress]));
  }

  /** The process that holds the match, and the other one. */
  async function sidesOf(id: string) {
    const address = (await listings(site.members[0])).get(id);
    return site.members[0].publicAddress === address ? site.members : site.members.toReversed();
  }

  it("share tokens, matches, the monitor and the operator's word", async () => {
    const [a, b] = site.members;
    // Each is created at the first process, which sends some on once it has heard of the second.
    const [at, match] = await until(async () => {
      const made = await duel(a.url, b.url);
      if ((await sidesOf(made.id))[0] === b) return [adminAt(a.adminUrl), made] as const;
      for (const seat of made.seats) seat.leave();
      return undefined as never;
    });
    const player = connect({ url: a.url, token: match.guests[0].token });
    for (let i = 0; i < 4; i++) {
      const creating = player.create(nuggets, { options: { mapText: "?" } });
      await assert.rejects(creating, { code: 400, message: /not a map character/ });
    }

    assert.equal((await at.json(`/monitor/api/room?roomId=${match.id}`)).clients.length, 2);
    const headers = { authorization: `Bearer ${match.guests[0].token}` };
    const body = JSON.stringify({ name: "Far away" });
    await fetch(new URL("api/me", a.url.replace(/\/?$/, "/")), { method: "PATCH", headers, body });
    await until(() => match.seats[1].seats[0].name === "Far away");
    await at.act("notice", { text: "Back soon" });
    await until(() => match.seats[0].notice === "Back soon");
    await at.act("notice", { text: "" });
    await at.act("ban", { player: match.guests[1].id });
    await until(() => match.seats[1].link === "removed" && match.seats[0].phase === "over");
    assert.equal((await at.act("end", { match: match.id })).status, 409);
    match.seats[0].leave();
  });

  it("describe their API with the proxy's address and prefix", async () => {
    const { servers } = await (await fetch(`${site.url}api/openapi.json`)).json();
    assert.equal(`${servers[0].url}/`, site.url);
  });

  describe("with browsers", () => {
    const browser = useBrowser();

    it("lose nothing of 60 matches to a SIGKILL, and all play on at the survivor", async () => {
      const failures: string[] = [];
      let loads = 0;
      const pages = await Promise.all(
        [0, 1].map(async () => {
          const page = await browser.newPage({
            viewport: { width: 860, height: 560 },
            reducedMotion: "reduce",
          });
          await page.addInitScript(NO_PICTURES);
          page.on("load", () => loads++);
          page.on("response", (response) => {
            if (response.status() === 404) failures.push(response.url());
          });
          return page;
        }),
      );
      // No page clicks two neighbours in a row: the site would take quick ones for a double click.
      const cell = (turn: number) => `[data-cell="${[1, 5, 3, 7, 0, 4, 2][turn]}"]`;
      async function mark(turn: number) {
        await pages[turn % 2].click(`.ready ${cell(turn)}`);
        for (const page of pages) await page.waitForSelector(`${cell(turn)} i`);
      }
      await pages[0].goto(site.url);
      await pages[0].click("[data-game=tictactoe] .cover");
      await pages[0].getByLabel("Seconds per turn").fill("600");
      await pages[0].getByRole("button", { name: "Invite friends" }).click();
      const invitation = await pages[0].getByLabel("Invitation link").inputValue();
      assert.ok(invitation.startsWith(`${site.url}m/`), invitation);
      await pages[1].goto(invitation);
      await mark(0);

      const matches = await duels(site.url, 60);
      for (let turn = 0; turn < 2; turn++) await Promise.all(matches.map((match) => match.move()));
      const [victim, survivor] = await sidesOf(invitation.split("/").at(-1)!);
      const before = await listings(survivor);
      const doomed = matches.filter(({ id }) => before.get(id) === victim.publicAddress);
      assert.ok(doomed.length >= 10 && doomed.length <= 50, `${doomed.length} of 60`);

      const underWay = matches.map((match) => match.move());
      await Promise.race(underWay);
      await victim.end("SIGKILL");
      await Promise.all(matches.map((match, i) => underWay[i].then(() => match.move())));
      await until(async () => {
        const addresses = new Set((await listings(survivor)).values());
        return addresses.size === 1 && addresses.has(survivor.publicAddress);
      });
      await Promise.all(matches.map((match) => match.finish()));

      for (let turn = 1; turn < 7; turn++) await mark(turn);
      assert.equal(loads, 2);
      await pages[0].getByRole("link", { name: "Replay" }).click();
      await pages[0].getByRole("group", { name: "Replay" }).waitFor();
      assert.ok(pages[0].url().startsWith(invitation));
      assert.deepEqual(failures, []);
    });
  });

  it("end no match in a rolling restart, and wait for no seat that was never taken", async () => {
    const matches = await duels(site.url, 4);
    const { token } = await newGuest(site.url);
    const shooter = await connect({ url: site.url, token }).create(wolf, {
      options: { practice: true },
    });
    await shooter.hosting!.addBot("easy");
    await shooter.hosting!.start();
    for (const member of site.members) {
      for (const { id } of matches) {
        const headers = { authorization: `Bearer ${token}` };
        await fetch(`${site.url}matchmake/joinById/${id}`, { method: "POST", headers, body: "{}" });
      }
      const moving = Promise.all(matches.map((match) => match.move()));
      assert.equal(await member.end("SIGTERM"), 0);
      await Promise.all([moving, member.start()]);
    }
    await Promise.all(matches.map((match) => match.finish()));
    await until(() => shooter.canMove);
    const shown = JSON.stringify(shooter.view!.shared);
    await until(() => JSON.stringify(shooter.view!.shared) !== shown);
    await adminAt(site.members[0].adminUrl).act("end", { match: shooter.id });
    await until(() => shooter.outcome?.reason === "stopped");
    shooter.leave();
  });

  it("fence out one that was paused past its lease, and give it matches again", async () => {
    const [ending, idle] = [await duel(site.url), await duel(site.url)];
    for (let turn = 0; turn < 6; turn++) await ending.move();
    const [stale, heir] = await sidesOf(ending.id);
    const held = [...(await listings(heir))].filter(([, at]) => at === stale.publicAddress);
    stale.signal("SIGSTOP");
    // The winning move waits in the paused process's socket.
    const winning = ending.move();
    await until(async () => (await listings(heir)).get(ending.id) === heir.publicAddress);
    stale.signal("SIGCONT");
    await winning;
    await until(() =>
      site.logs.some(({ match, msg }) => match === ending.id && msg.startsWith("fenced")),
    );
    await Promise.all([ending.finish(), idle.finish()]);

    const metrics = () => adminAt(stale.adminUrl).text("/metrics");
    await until(async () => !/^roomwright_matches\{.*\} [1-9]/m.test(await metrics()));
    await until(async () => (await health(stale.url)).startsWith("200"));
    const fresh = await duel(stale.url);
    const open = await ask<{ id: string }>(
      postgres.url,
      `SELECT id FROM open_matches WHERE ended = 0`,
    );
    const listed = await listings(stale);
    assert.equal(listed.get(fresh.id), stale.publicAddress);
    for (const { id } of open) assert.ok(listed.has(id), id);
    for (const [id] of held) assert.notEqual(listed.get(id), stale.publicAddress);
    await fresh.finish();
  });

  it("play on while Redis is away, and list every match again when it is back empty", async () => {
    const [a, b] = site.members;
    const match = await duel(site.url);
    const player = connect({ url: site.url, token: match.guests[0].token });
    await redis.crash();
    await until(async () => /^503 .*Redis is away/.test(await health(a.url)));
    await match.move();
    await assert.rejects(player.create(nuggets), { code: 503, message: /Matchmaking is away/ });
    assert.equal((await fetch(`${site.url}api/matches`)).status, 503);
    assert.match(await adminAt(a.adminUrl).text("/"), /Redis is away/);

    await redis.start();
    site.relay.drop();
    await match.move();
    for (const { url } of [a, b]) {
      await until(async () => (await health(url)).startsWith("200"));
      await until(async () =>
        (await (await fetch(`${url}/api/matches`)).text()).includes(match.id),
      );
    }
    await match.finish();
  });

  it("tell players while PostgreSQL is away, and resume by themselves", async () => {
    const match = await duel(site.url);
    await match.move();
    await postgres.crash();
    let answered = false;
    const moving = match.move().then(() => (answered = true));
    await until(() => match.seats.every(({ stalled }) => stalled));
    for (const { url } of site.members) {
      await until(async () => /^503 .*store cannot be written/.test(await health(url)));
    }
    await assert.rejects(duel(site.url), { code: 503, message: /cannot save matches/ });
    assert.equal((await fetch(`${site.url}api/matches/${match.id}`)).status, 503);
    assert.equal(answered, false);
    assert.equal(match.seats[0].view!.shared.cells.filter(Boolean).length, 1);

    await postgres.start();
    await moving;
    await until(() => match.seats.every(({ stalled }) => !stalled));
    await match.finish();
    for (const { url } of site.members)
      await until(async () => (await health(url)).startsWith("200"));
  });
});
