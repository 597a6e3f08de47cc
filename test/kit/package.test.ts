import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { freePort } from "../../loadtest/faults/services.ts";
import { useBrowser } from "../support/browser.ts";
import { httpAs, httpDuel } from "../support/http.ts";
import { sdkGuest } from "../support/sdk.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";
import { buildImage } from "./dockerfile.ts";
import { blocks, read, ROOT } from "./manual.ts";

const SLOW_MS = 900_000;

// What `npm test` sets would point the inner npm back at this checkout.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_OPTIONS)/.test(name),
);
const env = {
  ...Object.fromEntries(inherited),
  npm_config_prefer_offline: "true",
  // The default of npm 12.
  npm_config_allow_git: "none",
  npm_config_audit: "false",
  npm_config_fund: "false",
};

function run(cwd: string, program: string, ...args: string[]) {
  return new Promise<string>((resolve, reject) => {
    execFile(program, args, { cwd, env }, (error, stdout, stderr) =>
      error
        ? reject(new Error(`${program} ${args.join(" ")}\n${stdout}${stderr}`))
        : resolve(stdout),
    );
  });
}

/** Starts a server through npm, in a process group that `stop` ends. */
async function serving(cwd: string, ...args: string[]) {
  const child = spawn("npm", args, { cwd, env, detached: true });
  const closed = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  async function stop() {
    if (child.exitCode === null) process.kill(-child.pid!, "SIGTERM");
    await closed;
  }
  const url = await until(() => {
    assert.equal(child.exitCode, null, output);
    return /Roomwright is at (\S+)/.exec(output)?.[1];
  }, 120_000).catch(async () => {
    await stop();
    assert.fail(output);
  });
  return { url: url!, stop };
}

/** A repository with the working tree as its one commit. */
function repositoryOfSources() {
  const folder = tempFolder();
  const listed = execFileSync("git", ["ls-files", "-co", "--exclude-standard", "-z"], {
    cwd: ROOT,
  });
  for (const file of String(listed).split("\0")) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  }
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [
    ["init"],
    ["add", "."],
    [...identity, "commit", "--no-gpg-sign", "-m", "test"],
  ]) {
    execFileSync("git", args, { cwd: folder, stdio: "pipe" });
  }
  return folder;
}

describe("the installed package", function () {
  this.timeout(SLOW_MS);
  let home: string;
  let project: string;

  before("install from a git URL, scaffold, and install the tarball that npm packs", async () => {
    home = tempFolder();
    writeFileSync(join(home, "package.json"), '{ "private": true }');
    const [, flags] = /`npm install (.*?) GIT_URL`/.exec(read("docs/tutorial.md"))!;
    const url = `git+${pathToFileURL(repositoryOfSources()).href}`;
    await run(home, "npm", "install", ...flags.split(" "), url);
    project = join(tempFolder(), "Dice Run");
    await run(home, "npm", "exec", "--no", "--", "roomwright", "new", project);
    await run(project, "npm", "install");
  });

  it("serves the site and plays, with a bot thinking in a thread", async () => {
    const server = await serving(home, "exec", "--no", "--", "roomwright", "serve", "--port", "0");
    try {
      assert.match(await (await fetch(server.url)).text(), /<div id="site">/);
      const options = { size: 3 };
      const room = await (await sdkGuest(server.url)).create("tictactoe", { options });
      await room.request("addBot", { level: "easy" });
      await until(() => room.state.phase === "playing");
      await room.request("move", { move: { x: 0, y: 0, z: 0 } });
      await until(() => room.state.shared.cells.includes(2), 120_000);
    } finally {
      await server.stop();
    }
  });

  it("exports exactly its public names", async () => {
    const script = `for (const entry of ["", "/client", "/games", "/testing"])
      console.log(Object.keys(await import("roomwright" + entry)).join(" "))`;
    const names = await run(project, process.execPath, "--input-type=module", "-e", script);
    const reference = readFileSync(join(ROOT, "docs/reference.md"), "utf8");
    assert.deepEqual(names.trim().split("\n"), [
      "Refusal TICKS_PER_SECOND atan2 cos defineGame flowRules mount remember rewind schema seededRandom serve sin t tickRules timeControl turnRules withDrawOffers z",
      "JoinError connect createPieces createStage h isForThePage newGuest piece playSound prefersReducedMotion readView seatColor seatName seatSymbol",
      "blackjack nuggets oneleft tictactoe wolf",
      "localMatch",
    ]);
    for (const name of names.trim().split(/\s/))
      assert.match(reference, new RegExp(`\`${name}\\b`));
  });

  it("passes the new game's types, tests and check, with every entry point typed", async () => {
    cpSync(join(ROOT, "test/fixtures/kit/typos.ts"), join(project, "typos.ts"));
    const output = await run(project, "npm", "test");
    assert.match(output, /pass 4\b/);
    assert.match(output, /ok dice-run: no fault in \d+ match/);
  });

  it("has a Dockerfile whose server passes its health check, and keeps matches in its volume", async () => {
    const image = buildImage(project, env);
    const PORT = String(await freePort());
    const url = `http://127.0.0.1:${PORT}`;
    const options = { cwd: image.cwd, env: { ...image.env, PORT, ROOMWRIGHT_HOST: "127.0.0.1" } };
    const start = ([program, ...args]: string[]) =>
      spawn(program, args, { ...options, stdio: "ignore" });
    const health = async () => (await once(start(image.check), "exit"))[0];
    async function inContainer<Value>(work: () => Promise<Value>) {
      const server = start(image.command);
      const exited = once(server, "exit");
      try {
        await until(() => server.exitCode !== null || fetch(url).catch(() => false), 120_000);
        assert.equal(await health(), 0);
        return await work();
      } finally {
        server.kill();
        assert.deepEqual(await exited, [0, null]);
      }
    }

    for (const absent of ["game.ts", "node_modules/vite", "node_modules/typescript"]) {
      assert.ok(!existsSync(join(image.cwd, absent)), absent);
    }
    assert.equal(image.env.ROOMWRIGHT_HOST, "0.0.0.0");
    assert.equal(await health(), 1);
    const { id, ann } = await inContainer(() => httpDuel(url, "dice-run"));
    assert.ok(readdirSync(image.volume).length > 0 && !existsSync(join(image.cwd, "data")));
    assert.equal((await inContainer(() => httpAs(url, ann.token).turn(id))).seat, 0);
  });

  for (const kind of ["flow", "tick"]) {
    it(`scaffolds a start for ${kind} rules that passes its types, tests and check`, async () => {
      const other = join(tempFolder(), kind);
      await run(home, "npm", "exec", "--no", "--", "roomwright", "new", other, "--rules", kind);
      assert.match(readFileSync(join(other, "game.ts"), "utf8"), new RegExp(`${kind}Rules\\(`));
      symlinkSync(join(project, "node_modules"), join(other, "node_modules"));
      // The arguments reach the last command, which is check.
      const output = await run(other, "npm", "test", "--", "--matches", "2");
      assert.match(output, new RegExp(`fail 0[^]*ok ${kind}: no fault in 2 matches`));
    });
  }

  it("scaffolds nothing over a folder's files", async () => {
    const again = run(home, "npm", "exec", "--no", "--", "roomwright", "new", project);
    await assert.rejects(again, /Cannot make a game in .*Dice Run: it is not empty\./);
    assert.ok(existsSync(join(project, "game.ts")));
  });

  describe("in a browser", () => {
    const browser = useBrowser();

    it("plays the manual's real-time game in its application, signed in by a cookie", async () => {
      for (const { kind, file, code } of blocks) {
        if (kind === "file") writeFileSync(join(project, file), code);
      }
      const PORT = String(await freePort());
      const url = `http://127.0.0.1:${PORT}`;
      const settings = { cwd: project, env: { ...env, PORT }, stdio: "ignore" as const };
      const app = spawn(process.execPath, ["--import", "tsx", "app.ts"], settings);
      const ended = once(app, "exit");
      try {
        await until(() => fetch(`${url}/games/healthz`).catch(() => false), 120_000);
        const page = await browser.newPage();
        await page.goto(`${url}/games/play/tug`);
        await page.getByText("Sign in first").waitFor();
        await page.context().addCookies([{ name: "session", value: "example-session", url }]);
        await page.reload();
        await page.getByRole("link", { name: "Player One" }).first().waitFor();
        // The bot has pulled the knot from the middle, so the rope has one colour on both sides of it.
        await page.waitForFunction(() => {
          const canvas = document.querySelector("canvas");
          const pen = canvas?.getContext("2d");
          const [left, right] = [-3, 3].map((dx) =>
            pen?.getImageData(canvas!.width / 2 + dx, canvas!.height / 2, 1, 1).data.join(),
          );
          return left === right && left?.endsWith(",255");
        });
      } finally {
        app.kill();
        await ended;
      }
    });

    it("in development shows all seats, reloads on save, reports a syntax error, and keeps the match", async () => {
      const edit = (file: string, from: string, to: string) => {
        const text = readFileSync(join(project, file), "utf8");
        assert.ok(text.includes(from));
        writeFileSync(join(project, file), text.replace(from, to));
      };
      const server = await serving(project, "run", "dev", "--", "--port", "0");
      try {
        const page = await browser.newPage();
        page.setDefaultTimeout(120_000);
        await page.goto(`${server.url}/dev/dice-run`);
        const [first, second] = [0, 1].map((n) => page.getByRole("region", { name: `Seat ${n}` }));
        await first.getByRole("button", { name: "roll" }).click();
        const face = await second.getByText(/[⚀-⚅]/).textContent();

        edit("view.ts", "in the pot", "at stake");
        await second.getByText("at stake").waitFor();
        edit("game.ts", "turnRules({", "turnRules({{");
        await page.getByText(/game\.ts:4:\d+/).waitFor();
        edit("game.ts", "turnRules({{", "turnRules({");
        assert.equal(await second.getByText(/[⚀-⚅]/).textContent(), face);
      } finally {
        await server.stop();
      }
    });
  });
});
