import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Report } from "../../loadtest/report.ts";
import { tictactoe, wolf } from "../../games/index.ts";
import { holdCommits } from "../support/rooms.ts";
import { runCli, spawnCli, testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";
import { countdown } from "./countdown.ts";

const COUNTDOWN = fileURLToPath(new URL("countdown.ts", import.meta.url));

describe("roomwright loadtest", () => {
  let server: TestServer;
  const games = [tictactoe, wolf, countdown];
  const loadtest = (flags: string) =>
    runCli(["loadtest", "--url", server.url, ...flags.split(" ")]);

  /** Interrupts a long run once the server has counted two of each: moves of a game, or refusals. */
  async function loadtestUntil(wanted: string[], flags: string, ...more: string[]) {
    const counts = new Map<string, number>();
    const count = (name: string, by = 1) => void counts.set(name, (counts.get(name) ?? 0) + by);
    const ignore = () => {};
    const unused = { sent: ignore, received: ignore, commit: ignore, tick: ignore };
    server.service.roomServices.meter = {
      ...unused,
      moves: count,
      refusal: () => count("refusals"),
    };
    const args = [...flags.split(" "), ...more, "--think", "5", "--seconds", "600"];
    const run = spawnCli(["loadtest", "--url", server.url, ...args]);
    await until(() => wanted.every((name) => (counts.get(name) ?? 0) >= 2), 60_000);
    run.child.kill("SIGINT");
    return { code: await run.exited, stdout: run.stdout, stderr: run.stderr };
  }

  beforeEach(async () => (server = await testServer({ games })));
  afterEach(() => server.stop());

  it("prints nothing but one object, from a mix of games over two workers", async () => {
    const { code, stdout, stderr } = await loadtestUntil(
      ["tictactoe", "wolf"],
      "--game tictactoe --game wolf --matches 2 --workers 2 --max-errors 0 --json",
    );
    assert.deepEqual([code, stderr], [0, ""]);
    const report: Report = JSON.parse(stdout);
    assert.ok(report.moves > 0 && report.joins >= 6 && report.bytes.received > 0);
    assert.equal(report.errors, 0);
    assert.ok(report.latencyMs.p50 > 0 && report.latencyMs.p99 >= report.latencyMs.p50);
    assert.ok(Object.values(report.latencyMs).some((ms) => !Number.isInteger(ms)));
    assert.deepEqual(report.games, [
      { name: "tictactoe", players: 2, thinkMs: 5 },
      { name: "wolf", players: 4 },
    ]);
  });

  it("exits with 2 for a missed threshold, and shows a server's words as text", async () => {
    const page = join(tempFolder(), "report.html");
    const { code, stdout } = await loadtestUntil(
      ["refusals"],
      `--matches 1 --max-errors 0 --options {"fault":"refuses"}`,
      "--game",
      COUNTDOWN,
      "--html",
      page,
    );
    assert.equal(code, 2);
    assert.match(stdout, /× move refused: No <b>_\[2J\./);
    assert.match(stdout, /Missed --max-errors 0, with \d/);
    const html = readFileSync(page, "utf8");
    assert.match(html, /move refused: No &lt;b>/);
    assert.doesNotMatch(html, /<b>|NaN|undefined|Infinity/);
  });

  it("finds the capacity", async () => {
    const { code, stdout, stderr } = await loadtest(
      "--game tictactoe --find-capacity --matches 2 --max-matches 2 --seconds 0.5 --think 5 --max-p99 60000",
    );
    assert.equal(code, 0);
    assert.match(stderr, /Held: \d players/);
    assert.match(stdout, /The server held \d players? in 2 matches with p99 within 60,000 ms/);
  });

  it("stops by itself when the server goes away, and says so of one that is not there", async () => {
    // No match is made until the server is stopping, so the run cannot end well before that.
    const gate = holdCommits(server);
    const running = loadtest("--game tictactoe --matches 1 --seconds 2 --think 1000 --json");
    await until(() => gate.held > 0, 60_000).finally(gate.release);
    await server.stop();
    const report: Report = JSON.parse((await running).stdout);
    assert.ok(report.errors > 0);

    const { code, stdout, stderr } = await loadtest("--game tictactoe --json");
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /Cannot reach http:\S+ \(ECONNREFUSED\)/);
  });

  it("says how to lift a rate limit that it meets", async () => {
    await server.stop();
    server = await testServer({ games, rateLimits: true, limits: { guestsPerMinute: 1 } });
    const { code, stderr } = await loadtest("--game tictactoe --matches 1 --seconds 50");
    assert.equal(code, 1);
    assert.match(stderr, /Too many new guests.*\n.*--no-rate-limits/);
  });

  it("refuses a search that would start beyond its end", async () => {
    const { code, stderr } = await loadtest(
      "--game tictactoe --find-capacity --matches 2 --max-matches 1 --seconds 0.1",
    );
    assert.equal(code, 1);
    assert.match(stderr, /--matches 2, which is over --max-matches 1/);
  });

  it("names a game that the server lacks", async () => {
    assert.match(
      (await loadtest("--game oneleft")).stderr,
      /no game "oneleft"\. It has: tictactoe/,
    );
  });
});
