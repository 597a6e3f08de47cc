import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePort } from "../../loadtest/faults/services.ts";
import { runCli } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";
import { blocks, read, ROOT } from "./manual.ts";

describe("the manual", function () {
  this.timeout(300_000);
  const cwd = tempFolder();
  const tsx = ["--import", "tsx"];
  const node = (...args: string[]) =>
    spawnSync(process.execPath, args, { cwd, encoding: "utf8", timeout: 240_000 });

  before(() => {
    for (const { kind, file, code } of blocks)
      if (kind === "file") writeFileSync(join(cwd, file), code);
    // Some blocks draw the tutorial's game.
    for (const file of ["game.ts", "view.ts", "view.css"])
      cpSync(join(ROOT, "template/flow", file), join(cwd, file));
    symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
    writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
    const config = {
      extends: join(ROOT, "examples/tsconfig.json"),
      include: [".", join(ROOT, "examples")],
    };
    writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify(config));
  });

  it("quotes the examples as they are", () => {
    const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();
    for (const { page, kind, file, code } of blocks.filter((block) => block.kind !== "file")) {
      assert.equal(kind, "from", `${page} has code that nothing checks:\n${code}`);
      assert.ok(squeezed(read(file)).includes(squeezed(code)), `${page} misquotes ${file}`);
    }
  });

  it("compiles, but for a planted schema whose error opens with the field", () => {
    const planted = readFileSync(join(cwd, "tug.ts"), "utf8").replace("rope: t.int16()", "");
    writeFileSync(join(cwd, "planted.ts"), planted);
    const { stdout } = node(join(ROOT, "node_modules/typescript/bin/tsc"));
    assert.match(
      stdout,
      /^planted\.ts\S+ error \w+: Property '"shared\.rope is in the view but not in the schema"'.*\n$/,
    );
  });

  it("passes its tests and those of the examples", () => {
    const examples = [
      "big-top",
      "blobs",
      "connect-four",
      "hearts",
      "liars-dice",
      "rookery",
      "scarabs",
      "waggle",
      "werewolf",
    ].map((name) => join(ROOT, "examples", name, "game.test.ts"));
    const script = ["./tug.test.ts", "./blitz.test.ts", ...examples].map(
      (file) => `await import(${JSON.stringify(file)});`,
    );
    const { status, stdout } = node(...tsx, "--input-type=module", "-e", script.join(""));
    assert.equal(status, 0, stdout);
    assert.match(stdout, /pass 41\b/);
  });

  it("has a real-time game that passes check", async () => {
    const run = await runCli(["check", "tug.ts", "--matches", "2"], {}, cwd);
    assert.match(run.stdout + run.stderr, /^ok tug: no fault/);
  });

  it("has examples of waits that pass check", async () => {
    const games = ["rolls", "buzzer", "auction", "blitz"].map(
      (name) => `import * as ${name}Of from "./${name}.ts";
        export const ${name} = defineGame({ name: "${name}", rules: ${name}Of.rules });`,
    );
    writeFileSync(
      join(cwd, "waits.js"),
      `import { defineGame } from "roomwright";${games.join("")}`,
    );
    const run = await runCli(["check", "waits.js", "--matches", "4"], {}, cwd);
    assert.equal(run.stdout.match(/^ok /gm)?.length, 4, run.stdout + run.stderr);
  });

  it("has a turn of many actions that passes check, with each action taken", async () => {
    const run = await runCli(["check", "gems.ts", "--matches", "4"], {}, cwd);
    assert.match(run.stdout + run.stderr, /^ok gems: no fault/);
    assert.doesNotMatch(run.stdout, /never taken/);
  });

  it("has a game in the README that passes check", async () => {
    const run = await runCli(["check", "nim.ts", "--matches", "4"], {}, cwd);
    assert.match(run.stdout + run.stderr, /^ok nim: no fault/);
  });

  it("has a program that plays with no server, and then ends", () => {
    const { status, stdout, stderr } = node(...tsx, "offline.ts");
    assert.match(`${status} ${stdout}`, /^0 Seat [01] wins\.\n$/, stderr);
  });

  it("shows what check prints for a planted fault", async () => {
    const source = read("examples/connect-four/game.ts");
    writeFileSync(join(cwd, "game.ts"), source.replace("= seat + 1", "= seat - 1"));
    writeFileSync(join(cwd, "game.scenes.ts"), read("examples/connect-four/game.scenes.ts"));
    const { stdout } = await runCli(["check", "game.ts"], {}, cwd);
    assert.equal(/```text\n([^]*?)```/.exec(read("docs/testing.md"))![1], stdout);
  });

  it("has an application on which its client plays a match", async () => {
    const port = await freePort();
    const env = { ...process.env, PORT: String(port) };
    const app = spawn(process.execPath, [...tsx, "app.ts"], {
      cwd,
      env,
      stdio: ["ignore", "ignore", "inherit"],
    });
    const ended = once(app, "exit");
    try {
      const url = `http://127.0.0.1:${port}/games`;
      await until(
        () => app.exitCode !== null || fetch(`${url}/healthz`).catch(() => false),
        120_000,
      );
      const { stdout, stderr } = node(...tsx, "client.ts", url, "example-session");
      assert.match(stdout, /^(line|full cube)\n$/, stderr);
    } finally {
      app.kill();
      await ended;
    }
  });
});
