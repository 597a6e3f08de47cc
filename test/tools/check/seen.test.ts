import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runCli } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";

describe("check, on how much it saw", function () {
  this.timeout(300_000);
  const cwd = tempFolder();
  let report: string;
  async function checked(file: string, threads: number) {
    const flags = ["--matches", "8", "--seconds", "200", "--threads", `${threads}`];
    const { stdout, stderr } = await runCli(["check", file, ...flags], {}, cwd);
    return stdout + stderr;
  }

  before(async () => {
    copyFileSync(new URL("../../fixtures/riddles.ts", import.meta.url), join(cwd, "game.ts"));
    report = await checked("game.ts", 2);
  });

  it("names the questions, endings and lines that no thread reached", () => {
    assert.deepEqual(report.split("\n").slice(2), [
      '   never asked: "encore"',
      '   never ended by: "solved"',
      "   never ran: game.ts:12-13, 15",
      "",
    ]);
  });

  it("plays most matches of a long game to their end", () => {
    assert.match(report, /endings: out of guesses 7, resigned 1\n/);
  });

  it("reaches the rest by a free answer's samples", async () => {
    const source = readFileSync(join(cwd, "game.ts"), "utf8");
    const sampled = source.replace("ms: 1000", 'samples: () => ["an echo"]');
    writeFileSync(join(cwd, "sampled.ts"), sampled);
    assert.match(
      await checked("sampled.ts", 1),
      /solved \d.*\n   never ended by: "out of guesses"\n/,
    );
  });

  it("says the same on one thread", async () => {
    assert.equal(await checked("game.ts", 1), report);
  });
});
