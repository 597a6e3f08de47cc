import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { defineGame } from "../../match/game.ts";
import { flowRules, tickRules, turnRules } from "../../rules/index.ts";
import { SEMANTICS } from "../../rules/journal.ts";
import { checkReplay } from "../../rules/replay/check.ts";
import { parseReplayFile } from "../../rules/replay/file.ts";
import { offeringsOf } from "../../server/loader/target.ts";
import { declaredTraits } from "../../tools/playtest/declared.ts";
import { playFixture } from "../../tools/playtest/match.ts";
import { scheduleOf } from "../../tools/playtest/schedule.ts";
import { variantReport } from "../../tools/playtest/report.ts";
import { Tally } from "../../tools/playtest/tally.ts";
import { shareOf } from "../../tools/report/shares.ts";
import { noughts } from "../fixtures/noughts.ts";
import { runCli } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";

const NOUGHTS = fileURLToPath(new URL("../fixtures/noughts.ts", import.meta.url));
const WIDE = fileURLToPath(new URL("../fixtures/wide.ts", import.meta.url));

/** The first variant's report, played on this thread. */
async function reportOn(target, settings) {
  const [offering] = await offeringsOf(target);
  const schedule = scheduleOf(offering, { seed: "1", skillMatches: 0, ...settings });
  const tally = new Tally();
  schedule.matches.forEach(({ fixture, skill }, index) =>
    tally.add(index, fixture, skill, playFixture(offering.game, fixture, false)),
  );
  return variantReport(offering.game, schedule.variants[0], tally, []);
}

describe("a playtest", () => {
  it("finds the known odds of random tic-tac-toe", async () => {
    const report = await reportOn(NOUGHTS, { level: "random", matches: 4000 });
    const known = [0.585, 0.288, 0.127];
    [...report.seats.map(({ wins }) => wins), report.draws].forEach(
      ({ value, low, high }, index) => {
        assert.ok(low < known[index] && known[index] < high && high - low < 0.032, `${value}`);
      },
    );
    const lead = report.firstSeatAdvantage;
    assert.ok(lead.low < 0.297 && 0.297 < lead.high);
    assert.deepEqual([report.length.min, report.length.max, report.choices.max], [5, 9, 9]);
    assert.deepEqual(
      report.endings.map(({ reason }) => reason),
      ["line", "full"],
    );
    assert.deepEqual([report.moves.neverLegal, report.moves.nearlyAlwaysWin], [["cell: 9"], []]);
  });

  it("plays the commands of a real-time bot, which take no time", () => {
    const rules = tickRules({
      seats: 1,
      input: z.object({}),
      move: z.literal("ring"),
      setup: () => ({ rings: 0 }),
      play: (world) => void world.rings++,
      step: ({ rings }) => (rings === 3 ? { winners: [0], reason: "rung" } : undefined),
      shared: (world) => world,
    });
    const game = defineGame({
      name: "bell",
      rules,
      bot: { move: (_view, { command }) => command("ring") },
    });
    const header = { game: "bell", version: 1, semantics: 2, options: {}, secret: "", seed: "1" };
    const { outcome, fault, length } = playFixture(
      game,
      { header, players: ["easy"], maxSteps: 10 },
      false,
    );
    assert.deepEqual([outcome.reason, length], ["rung", 3], fault);
  });

  it("expects no turn to offer what only anytime and unlisted moves have", () => {
    const move = z.discriminatedUnion("type", [
      z.object({ type: z.literal("go"), far: z.boolean() }),
      z.object({ type: z.literal("say"), word: z.enum(["hi", "bye"]) }),
      z.object({ type: z.literal("raise"), by: z.int().min(1).max(3) }),
    ]);
    const rules: any = {
      move,
      anytime: ({ type }) => type === "say",
      unlisted: ({ type }) => type === "raise",
    };
    assert.deepEqual(declaredTraits(rules), ["type: go", "far: false", "far: true"]);
  });

  it("finds that the first player always wins the 3×3×3 cube with good play", async () => {
    const report = await reportOn("tictactoe", {
      level: "hard",
      matches: 30,
      options: { size: 3 },
    });
    assert.deepEqual(
      report.seats.map(({ wins }) => wins.count),
      [30, 0],
    );
    assert.ok(report.moves.neverChosen.length > 0);
  });

  it("finds that skill matters, with the hard bot in each seat as often", async () => {
    const { skill } = await reportOn("tictactoe", {
      level: "easy",
      matches: 1,
      skillMatches: 19,
      options: { size: 3 },
    });
    assert.equal(skill.matches, 20);
    assert.ok(skill.lead.low > 0);
  });

  it("plays a real-time game, and stops a match that runs on", async () => {
    const report = await reportOn("wolf", { level: "easy", matches: 1, maxSteps: 60 });
    assert.deepEqual([report.length.mean, report.endings[0].reason], [2, "overlong"]);
    assert.deepEqual(report.faults, [{ cause: "It was not over after 60 steps.", matches: 1 }]);
  });

  it("gives Wilson's intervals", () => {
    const rounded = (...share) =>
      [shareOf(...share).low, shareOf(...share).high].map((end) => end.toFixed(3));
    assert.deepEqual(
      [rounded(50, 100), rounded(0, 10)],
      [
        ["0.404", "0.596"],
        ["0.000", "0.278"],
      ],
    );
  });

  it("names what is wrong with its flags", async () => {
    const [offering] = await offeringsOf("tictactoe");
    const refused = (settings, message) =>
      assert.throws(
        () => scheduleOf(offering, { matches: 1, level: "easy", seed: "", ...settings }),
        message,
      );
    refused({ vary: "colour" }, /no option "colour". It has size, players/);
    refused({ options: { sise: 3 } }, /no option "sise"/);
    refused({ vary: "turnSeconds" }, /list 1 to 12 values/);
    refused({ vary: "size=3,99" }, /size/i);
    refused({ seats: 3 }, /takes 2 seats, not 3/);
  });
});

describe("roomwright playtest", function () {
  this.timeout(120_000);
  const cwd = tempFolder();
  const flags = [
    "playtest",
    NOUGHTS,
    "--level",
    "random",
    "--matches",
    "120",
    "--skill-matches",
    "0",
    "--vary",
    "twist",
  ];
  const read = (file) => readFileSync(join(cwd, "playtest", file), "utf8");
  let run;
  before(async () => (run = await runCli([...flags, "--threads", "2"], {}, cwd)));

  it("prints the values of an option side by side, and fails if the rules threw", () => {
    assert.equal(run.code, 1, run.stderr);
    assert.match(run.stdout, /twist none +twist centre +twist broken\n +Matches +120 +120 +120/);
    assert.match(run.stdout, /twist centre: Nearly always wins: “cell: 4”\./);
    assert.match(
      run.stdout,
      /twist broken: \d+ matches had no result. Error: the <corner> is broken/,
    );
  });

  it("writes a page that fetches nothing and keeps the game's words as text", () => {
    const page = read("noughts.html");
    assert.match(page, /Noughts &lt;&amp;> crosses/);
    assert.doesNotMatch(page, /<corner>|<script|<link|src=|NaN|undefined|Infinity/);
    assert.match(page, /href="http:\/\/localhost:2567\/replay\/noughts#/);
  });

  it("writes replays that pass their check", () => {
    const [{ replays, length }] = JSON.parse(read("noughts.json")).variants;
    const played = replays.map(({ file }) => parseReplayFile(read(file)));
    for (const replay of played)
      assert.ok(checkReplay(noughts.rules, replay).every(({ passed }) => passed));
    const shortest = played[replays.findIndex(({ title }) => title === "The shortest")];
    assert.equal(shortest.entries.filter(({ type }) => type === "move").length, length.min);
  });

  it("gives the same figures on any number of threads", async () => {
    const again = await runCli([...flags, "--threads", "1", "--json", "--out", "other"], {}, cwd);
    assert.deepEqual(JSON.parse(again.stdout), JSON.parse(read("noughts.json")));
  });

  it("counts the same moves on any number of threads, where there are too many for all", async () => {
    const wide = ["playtest", WIDE, ..."--level random --skill-matches 0 --matches 60".split(" ")];
    const movesOn = async (threads) =>
      JSON.parse((await runCli([...wide, "--json", "--threads", threads], {}, cwd)).stdout)
        .variants[0].moves;
    const moves = await movesOn("1");
    assert.equal(moves.all.length, 5000);
    assert.deepEqual(await movesOn("3"), moves);
  });
});

describe("a match of a playtest", () => {
  function played(round, players, bot?, seed = "1") {
    const rules = flowRules({ seats: 2, setup: () => ({}), shared: (world) => world, round });
    return playedBy(rules, players, bot, seed);
  }

  function playedBy(rules, players, bot?, seed = "1") {
    const header = {
      game: "tiny",
      version: 1,
      semantics: SEMANTICS,
      options: {},
      secret: "",
      seed,
    };
    return playFixture(
      defineGame({ name: "tiny", rules, bot }),
      { header, players, maxSteps: 99 },
      false,
    );
  }

  it("gives each bot the pace of its level", () => {
    function* snap(_, match) {
      const first = yield* match.askFirst([0, 1], "snap", { choices: () => [1], ms: 10_000 });
      return { winners: [first.seat] };
    }
    const bot = { paceMs: { easy: 3000, medium: 1500, hard: 200 }, move: () => ({ answer: 1 }) };
    for (const seed of "12345678") {
      assert.deepEqual(played(snap, ["easy", "hard"], bot, seed).outcome.winners, [1]);
    }
  });

  /** Seat 0 passes thrice. Either seat may slap meanwhile, and seat 1 wins if it does so twice. */
  const slapping = turnRules({
    seats: 2,
    move: z.enum(["pass", "slap"]),
    setup: () => ({ passes: 0, slaps: [0, 0] }),
    shared: (world) => world,
    moves: () => ["pass" as const, "slap" as const],
    anytime: (move) => move === "slap",
    play: (world, seat, move) => void (move === "pass" ? world.passes++ : world.slaps[seat]++),
    next: ({ passes, slaps }) => (passes < 3 ? { wait: [0] } : { winners: [+(slaps[1] > 1)] }),
  });

  it("lets bots make anytime moves, which are no decisions and keep nobody from their turn", () => {
    const move = ({ shared }, { seat }) => (seat === 1 || !shared.slaps[0] ? "slap" : "pass");
    const { outcome, choices } = playedBy(slapping, ["easy", "easy"], { move });
    assert.deepEqual([outcome.winners, choices.widths], [[1], [1, 1, 1]]);
  });

  it("takes a move that is refused out of turn for a pass", () => {
    function* market(_, match) {
      yield* match.turn(0, { bid: { by: [1] }, rest: { ends: true } });
      return { winners: [0] };
    }
    const { fault, length } = played(market, ["easy", "easy"], {
      move: () => ({ action: "rest" }),
    });
    assert.deepEqual([fault, length], [undefined, 1]);
  });

  it("counts each thing of an action's pick of several", () => {
    function* drop(_, match) {
      const choices = () => Array.from({ length: 20 }, (_, card) => card);
      yield* match.turn(0, { drop: { choices, count: 5, ends: true } });
      return { winners: [0] };
    }
    const { widths, moves } = played(drop, ["random", "random"]).choices;
    const chosen = [...moves.values()].filter((each) => each.chosen > 0);
    assert.deepEqual([widths, moves.size, chosen.length], [[15_504], 20, 5]);
  });
});
