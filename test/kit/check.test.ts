import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { makeReplayFile } from "../../rules/replay/file.ts";
import { runCli } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";

const pathOf = (file: string) => fileURLToPath(new URL(`../../${file}`, import.meta.url));
const PLANTED = pathOf("test/fixtures/planted.ts");

/** The game, the kind of its fault, what the report says, and the fewest moves that show it. */
const PLANTS: [string, string, RegExp, number][] = [
  ["counted", "nondeterministic", /world\.id is \d+ in one run and \d+ in another/, 1],
  ["sharing", "nondeterministic", /changed world\.pile in another/, 1],
  ["function", "snapshot", /world\.later is a function/, 2],
  ["unsaved", "snapshot", /world\.total is \d+, but \d+ if the match goes on from a snapshot/, 2],
  ["throwing", "throws", /TypeError: Cannot read .*\n.*planted\.ts:\d+/, 3],
  ["endless", "endless", /not over after 300 steps/, 0],
  ["stuck", "endless", /Seat 0 is awaited, but moves\(\) offers it nothing/, 2],
  ["listed", "listed", /offers \{"add":2\} to seat 0: No\./, 2],
  ["refusal", "refusal", /refuse\(\) was called, and world\.tries went from \[\]/, 0],
  ["sorting", "impure", /world\.cards\[0\] went from/, 0],
  ["undeclared", "schema", /shared\.turn is in the view but not in the schema/, 0],
  ["wrapping", "schema", /shared\.total is 270, which does not fit its schema \(uint8\)/, 3],
  ["rounding", "decoded", /shared\.share is 0\.\d in the view, but arrives as 0\.\d{5}/, 1],
  ["leaking", "leak", /own\.card goes from \d+ to \d+ .* seat 0 must not know/, 2],
  ["beckoning", "leak", /Who is awaited tells the public a secret: \[\d\], but \[\d\]/, 0],
  ["dawdling", "leak", /time that is left of the wait tells the public a secret: 10\d\d, but/, 0],
  ["blurting", "leak", /An event tells the public a secret: \[\{"type":"held"/, 1],
  ["drawing", "leak", /An event tells seat 1 a secret: \[\{"type":"drew"/, 1],
  ["logging", "leak", /The log tells the public a secret: \["Its rival holds \d+"\]/, 1],
  ["titling", "leak", /title tells seat 0 a secret: "Can you beat/, 1],
  ["pointing", "leak", /Who is awaited tells the public a secret/, 0],
  ["gossiping", "leak", /chat\(\) goes from .*high \(private\)/, 0],
  ["cheating", "bot", /plays \{"add":9\}, which is refused/, 1],
  ["drifting", "schema", /shared\.x is 256/, 0],
  ["blinking", "schema", /shared\.x is 300/, 0],
  ["stumbling", "bot", /The hard bot in seat 0 plays \{"add":0\}, which is refused/, 0],
  ["shoving", "bot", /plays \{"push":7\}, which is refused/, 0],
];

describe("roomwright check", function () {
  this.timeout(600_000);

  describe("on planted faults", () => {
    const cwd = tempFolder();
    let reports: string[];
    const reportOn = (game: string) => reports.find((text) => text.includes(` ${game}: `))!;

    before(async () => {
      const run = await runCli(
        ["check", PLANTED, "--max-steps", "300", "--matches", "30"],
        {},
        cwd,
      );
      assert.deepEqual([run.code, run.stderr], [1, ""]);
      reports = run.stdout.split(/^(?=ok |FAILED )/m);
    });

    it("passes the sound game", () => assert.match(reportOn("healthy"), /^ok healthy: no fault/));

    it("passes secret waits and private events, and names what scramble() leaves alone", () => {
      assert.match(reportOn("discreet"), /^ok discreet: .*\n   endings: .*\n$/);
      assert.match(reportOn("tactful"), /^ok tactful: /);
      assert.match(reportOn("careless"), /^ok [^]*never changed another seat's own\.bet\. /);
    });

    it("passes a game that can tell -0 from 0, since its moves come as the journal keeps them", () =>
      assert.match(reportOn("signed"), /^ok /));

    it("passes games whose bots sometimes have nothing to do", () => {
      for (const game of ["shedding", "idling"]) assert.match(reportOn(game), /^ok /);
    });

    it("finds in a server's replay why its bot aborted the match", async () => {
      const header = { game: "forgetful", version: 1, options: {}, secret: "" };
      const entries = [
        { type: "join", player: "ann", name: "Ann" },
        { type: "join", player: "bot", name: "Bot", bot: "medium" },
        { type: "start" },
        ...[0, 1, 0, 1, 0].map((seat) => ({ type: "move", seat, move: { add: 1 } })),
        { type: "halt", reason: "aborted" },
      ];
      const result = { outcome: { winners: [], reason: "aborted", halted: true }, world: "" };
      const file = makeReplayFile({ id: "abc", createdAt: 0, header, entries, result });
      writeFileSync(join(cwd, "aborted.jsonl"), file);
      const run = await runCli(["check", PLANTED, "--journal", "aborted.jsonl"], {}, cwd);
      assert.equal(run.code, 1);
      assert.match(run.stdout, /The medium bot in seat 1 plays \{"add":0\}, which is refused/);
    });

    for (const [game, kind, message, moves] of PLANTS) {
      it(`finds "${game}" to be ${kind}, in the fewest moves`, () => {
        const report = reportOn(game);
        assert.match(report, new RegExp(`^FAILED ${game}: .* \\[${kind}\\]`));
        assert.match(report, message);
        assert.equal(report.match(/\d  Seat \d plays/g)?.length ?? 0, moves, report);
      });
    }

    for (const game of ["leaking", "endless", "cheating"]) {
      it(`prints a command that shows the fault of "${game}" again`, async () => {
        const [report, command] = reportOn(game).split("\n  Play it again: npx roomwright ");
        const again = await runCli(command.trim().split(" "), {}, cwd);
        assert.equal(again.code, 1);
        assert.equal(again.stdout.split("  The journal")[0], report.split("  The journal")[0]);
      });
    }

    it("passes a fault's journal once the fault is fixed", async () => {
      const fixed = join(cwd, "fixed.ts");
      writeFileSync(fixed, readFileSync(PLANTED, "utf8").replace("world.nothing.here", "true"));
      const run = await runCli(
        ["check", fixed, "--journal", "faults/throwing-throws.jsonl"],
        {},
        cwd,
      );
      assert.deepEqual(
        [run.code, run.stdout],
        [0, "ok throwing: no fault in faults/throwing-throws.jsonl\n"],
      );
    });
  });

  it("interrupts rules that never return", async () => {
    const cwd = tempFolder();
    const source = readFileSync(pathOf("template/game.ts"), "utf8");
    writeFileSync(join(cwd, "loop.ts"), source.replace("world.pot += world.die;", "for (;;);"));
    const run = await runCli(["check", "loop.ts", "--threads", "1"], {}, cwd);
    assert.equal(run.code, 1);
    assert.match(run.stdout, /does not return: look for a loop[^]*Seat 0 plays {"action":"roll"}/);
  });

  it("passes the five games and the examples", async () => {
    const cwd = tempFolder();
    const examples = ["big-top", "connect-four", "liars-dice", "rookery", "waggle", "werewolf"].map(
      (name) => pathOf(`examples/${name}/game.ts`),
    );
    const lines = ["roomwright/games", ...examples].map(
      (from) => `export * from ${JSON.stringify(from)};`,
    );
    writeFileSync(join(cwd, "all.ts"), lines.join("\n"));
    const run = await runCli(["check", "all.ts", "--matches", "2", "--seconds", "600"], {}, cwd);
    assert.equal(run.code, 0, run.stdout + run.stderr);
    assert.equal(run.stdout.match(/^ok .*: no fault in 2 matches/gm)?.length, 11);
    assert.doesNotMatch(run.stdout, /Leaks were not looked for/);
  });

  it("names the built-in games when it is given another name", async () => {
    const run = await runCli(["check", "chess"]);
    assert.equal(run.code, 1);
    assert.match(run.stderr, /"chess" is neither a file nor one of .*tictactoe/);
  });
});
