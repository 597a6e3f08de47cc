import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as httpRequest } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import express from "express";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { build } from "vite";
import { connect } from "../../client/index.ts";
import { listen } from "../../server/http/addresses.ts";
import { entryPoints } from "../../server/package.ts";
import { useBrowser } from "../support/browser.ts";
import { race } from "../support/games.ts";
import { httpAs, httpDuel } from "../support/http.ts";
import { needs } from "../support/programs.ts";
import { useServer } from "../support/rooms.ts";
import { spawnServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";
import { read, ROOT } from "./manual.ts";

const EXAMPLE = join(ROOT, "examples/own-app");
const DECKS = { "user-1": [7, 8, 9], "user-2": [1, 2, 3], "user-3": [5] };

/** The application's own server: its login provider, its backend and its front end. */
async function startApplication() {
  const published: object[] = [];
  async function newKey() {
    const { publicKey, privateKey } = await generateKeyPair("ES256");
    const kid = `key-${published.length}`;
    published.push({ ...(await exportJWK(publicKey)), kid });
    return { kid, privateKey };
  }
  let key = await newKey();
  const puts: string[] = [];
  const front = { folder: tempFolder(), games: "" };
  const app = express()
    .get("/keys", (_request, response) => void response.json({ keys: published }))
    .get("/decks/:player", ({ params }, response) => void response.json(DECKS[params.player]))
    .put("/*all", ({ path }, response) => void response.json(puts.push(path)))
    .get("/", (_request, response) => {
      const html = readFileSync(join(front.folder, "index.html"), "utf8");
      response.send(html.replace("http://127.0.0.1:2567", front.games));
    })
    .use(express.static(front.folder));
  const http = createServer(app);
  const port = await listen(http, 0, "127.0.0.1", "--port");
  const url = `http://127.0.0.1:${port}`;
  return {
    http,
    port,
    url,
    puts,
    front,
    env: { LOGIN_ISSUER: url, LOGIN_KEYS: `${url}/keys`, BACKEND: url },
    token: (sub: string, claims = {}) =>
      new SignJWT({ sub, name: `Name of ${sub}`, iss: url, aud: "duel", ...claims })
        .setProtectedHeader({ alg: "ES256", kid: key.kid })
        .sign(key.privateKey),
    rotate: async () => void (key = await newKey()),
  };
}

describe("the manual's own application", function () {
  this.timeout(240_000);
  const browser = useBrowser();
  let app: Awaited<ReturnType<typeof startApplication>>;
  let server: Awaited<ReturnType<typeof spawnServer>>;

  before(async () => {
    app = await startApplication();
    const entries = {
      ...entryPoints("browser"),
      "roomwright/react": import.meta.resolve("../../client/react.ts"),
    };
    const alias = Object.entries(entries).map(([name, url]) => ({
      find: new RegExp(`^${name}$`),
      replacement: fileURLToPath(url),
    }));
    const site = { root: EXAMPLE, configFile: false as const, logLevel: "error" as const };
    await build({ ...site, resolve: { alias }, build: { outDir: app.front.folder } });
    const files = ["--game", join(EXAMPLE, "game.ts"), "--hooks", join(EXAMPLE, "hooks.ts")];
    const flags = [...files, "--no-built-in-games", "--allow-origin", `${app.url}/`];
    server = await spawnServer({ flags, env: app.env });
    app.front.games = server.url;
  });
  after(async () => {
    await server?.stop();
    app?.http.close().closeAllConnections();
  });

  async function pageOf(player: string, origin = app.url) {
    const page = await browser.newPage();
    await page.goto(`${origin}/#access_token=${await app.token(player)}`);
    return page;
  }

  it("plays from another origin in React, with each player's deck, and rewards the winner", async () => {
    const first = await pageOf("user-1");
    await first.getByText("Waiting for an opponent").waitFor();
    const second = await pageOf("user-2");
    await first.getByRole("heading", { name: "Name of user-1 against Name of user-2" }).waitFor();
    for (const card of [1, 2, 3]) {
      await first.getByRole("button", { name: `Play ${card + 6}` }).click();
      await second.getByRole("button", { name: `Play ${card}` }).click();
    }
    await first.getByText("You win").waitFor();
    await second.getByText("Tricks: 3 to 0").waitFor();
    await until(() => app.puts.length > 0);
    assert.match(app.puts.join(), /^\/rewards\/user-1\/[\w-]+$/);
  });

  it("tells a player why their deck will not do", async () => {
    const page = await pageOf("user-3");
    await page.getByRole("alert").getByText("Put at least three cards in your deck.").waitFor();
  });

  it("logs an origin that is not allowed, with the flag for it", async () => {
    const origin = `http://localhost:${app.port}`;
    await (await pageOf("user-1", origin)).getByText("The server cannot be reached.").waitFor();
    const quoted = /```text\n(a page.*)/.exec(read("docs/application.md"))![1];
    const line = quoted.replace("http://localhost:5173", origin);
    await until(() => server.stderr.includes(line));
  });

  it("takes only the provider's current tokens for this game", async () => {
    const me = async (token: string) => (await httpAs(server.url, token).call("GET", "/me")).status;
    const good = await app.token("user-1");
    assert.equal(await me(good), 200);
    const expired = await app.token("user-1", { exp: 1 });
    const foreign = await app.token("user-1", { aud: "other" });
    for (const bad of [expired, foreign, `${good.slice(0, -9)}AAAAAAAAA`, "junk", ""]) {
      assert.equal(await me(bad), 401, bad);
    }
    const tokens = [expired, good];
    const connection = connect({ url: server.url, token: async () => tokens.shift()! });
    const duel = { name: "duel", rules: race.rules };
    await assert.rejects(connection.create(duel), { code: 401 });
    (await connection.create(duel, { private: true })).leave();
  });

  it("takes a token at once after the provider has changed its key", async () => {
    for (let rotations = 0; rotations < 2; rotations++) {
      await app.rotate();
      const { status } = await httpAs(server.url, await app.token("user-1")).call("GET", "/me");
      assert.equal(status, 200);
    }
  });

  it("opens a challenge from its own code, and reminds whoever is first", async () => {
    const env = {
      ...process.env,
      ...app.env,
      PORT: "0",
      TSX_TSCONFIG_PATH: `${ROOT}tsconfig.json`,
    };
    const args = ["--import", import.meta.resolve("tsx"), join(EXAMPLE, "challenge.ts")];
    const child = spawn(process.execPath, args, { env, cwd: tempFolder() });
    const exited = once(child, "exit");
    try {
      const [link] = await Promise.race([once(child.stdout, "data"), exited]);
      const [url, id] = String(link).trim().split("/m/");
      await until(() => app.puts.includes(`/reminders/user-1/${id}`));
      const { moves } = await httpAs(url, await app.token("user-1")).turn(id);
      assert.deepEqual(moves.map(({ card }) => card).sort(), DECKS["user-1"]);
    } finally {
      child.kill();
      await exited;
    }
  });
});

describe("the manual's bot in Python", () => {
  needs("python3");
  const server = useServer();
  const BOT = "examples/http-bot/bot.py";
  const runAt = (...args: string[]) =>
    promisify(execFile)("python3", ["-S", join(ROOT, BOT), ...args], {
      env: { ...process.env, no_proxy: "127.0.0.1" },
    });
  const run = (...args: string[]) => runAt(server.url, ...args);

  it("asks again after a proxy's page or a broken connection", async () => {
    const faults = [504, 404, "cut"];
    const proxy = createServer((request, response) => {
      const fault = faults.shift();
      if (fault === "cut") return void request.socket.destroy();
      if (fault) return void response.writeHead(+fault, { "content-type": "text/html" }).end("<p>");
      const { method, headers } = request;
      const onward = httpRequest(server.url + request.url, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      );
      request.pipe(onward);
    });
    const port = await listen(proxy, 0, "127.0.0.1", "--port");
    const running = runAt(`http://127.0.0.1:${port}`, "race", "nothing");
    await assert
      .rejects(running, { stderr: "There is no such match.\n" })
      .finally(() => proxy.close());
  });

  it("has about 30 lines, and plays a match against itself", async () => {
    assert.ok(read(BOT).split("\n").filter(Boolean).length <= 32);
    const host = run("race");
    const [invitation] = await once(host.child.stdout!, "data");
    const guest = await run("race", /\/m\/([\w-]+)/.exec(String(invitation))![1]);
    const results = [(await host).stdout, guest.stdout].map((text) => text.split("\n").at(-2));
    assert.deepEqual(results.sort(), ["I did not win", "I won"]);
  });

  it("stops with the server's sentence if it is refused a seat", async () => {
    const { id } = await httpDuel(server.url, "race");
    await assert.rejects(run("race", id), { stderr: "The match is full.\n" });
  });
});
