import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@colyseus/sdk";
import { connect, newGuest } from "../../client/index.ts";
import { program } from "../../loadtest/faults/programs.ts";
import { accepts, folderFor, freePort, launch } from "../../loadtest/faults/services.ts";
import { LIMITS } from "../../server/limits.ts";
import { read, ROOT } from "../kit/manual.ts";
import { race } from "../support/games.ts";
import { httpDuel } from "../support/http.ts";
import { needs } from "../support/programs.ts";
import { useServer } from "../support/rooms.ts";
import { rawSocket, sdkGuest } from "../support/sdk.ts";
import { until } from "../support/until.ts";

const DEBIAN = "/etc/nginx/nginx.conf";
/** More than Debian's 768 connections hold, at two for each. */
const PLAYERS = 400;
const AT_ONCE = 20;
/** The server pings, and in one test nginx gives up, this many times as soon as by default. */
const HASTE = 4;

/** The manual's recipes that install a configuration, as their commands that touch nginx's files. */
const recipes = [...read("docs/deploying.md").matchAll(/^```sh\n([^]*?)^```$/gm)]
  .map(([, block]) => block.split(/(?<!\\)\n/).filter((line) => line.includes("/etc/nginx/")))
  .filter((commands) => commands.length > 0);

/** Runs a recipe on a copy of Debian's configuration. Only folders and ports differ. */
async function follow(commands: string[], upstream: number, change = (text: string) => text) {
  const folder = folderFor("nginx");
  const port = await freePort();
  const moved = (text: string) =>
    text
      .replaceAll("/opt/roomwright/", ROOT)
      .replace(/\/(etc\/nginx|var\/log\/nginx|run)\b/g, folder)
      .replaceAll(":8080", `:${port}`)
      .replace(/:(2567|257\d)\b/g, `:${upstream}`);
  mkdirSync(join(folder, "conf.d"));
  for (const file of [DEBIAN, "/etc/nginx/mime.types"]) cpSync(file, moved(file));
  execFileSync("sh", ["-ec", moved(commands.join("\n"))]);
  for (const file of [moved(DEBIAN), join(folder, "conf.d/roomwright.conf")]) {
    writeFileSync(file, moved(change(readFileSync(file, "utf8"))));
  }
  const spills = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const paths = spills.map((name) => `${name}_temp_path ${folder}/${name};`);
  writeFileSync(join(folder, "conf.d/paths.conf"), paths.join("\n"));
  // One process, as if a single worker got every connection.
  const flags = ["-e", "stderr", "-g", "daemon off; master_process off;", "-c", moved(DEBIAN)];
  return { ...(await launch([program("nginx"), ...flags], () => accepts(port))), port, folder };
}

describe("the manual's recipes for nginx", function () {
  this.timeout(180_000);
  needs("nginx");
  before(function () {
    if (!existsSync(DEBIAN)) this.skip();
  });
  const server = useServer({ limits: { silentMs: LIMITS.silentMs / HASTE } });
  let fronts: Awaited<ReturnType<typeof follow>>[] = [];
  /** For one process and for a cluster: the site's root, and that of a match's sockets. */
  const roots = ([one, cluster] = fronts) => [
    [`http://127.0.0.1:${one.port}`, `http://127.0.0.1:${one.port}`],
    [`http://127.0.0.1:${cluster.port}/games`, `http://127.0.0.1:${cluster.port}/games/at/1`],
  ];
  before(async () => {
    assert.equal(recipes.length, 2);
    fronts = await Promise.all(recipes.map((commands) => follow(commands, server.port)));
  });
  after(() => Promise.all(fronts.map((front) => front.end())));

  it("need no log format of their own to keep tokens out of the log", async () => {
    const stock = (text: string) =>
      text.replace(/^ *(access_log .* roomwright|log_format roomwright .*);$/gm, "");
    const front = await follow(recipes[0], server.port, stock);
    fronts.push(front);
    const url = `http://127.0.0.1:${front.port}`;
    const [ann, bob] = [await newGuest(url), await newGuest(url)];
    const match = await connect({ url, token: ann.token }).create(race);
    const sdk = new Client(url, { headers: { Authorization: `Bearer ${bob.token}` } });
    await (await sdk.joinById(match.id)).leave();
    match.leave();
    const log = () => readFileSync(join(front.folder, "access.log"), "utf8");
    await until(() => log().match(/\?sessionId=/g)?.length === 2);
    assert.ok(![ann, bob].some(({ token }) => log().includes(token)), log());

    const warnings = () => server.logs.filter((line) => line.includes("not as auth.token"));
    assert.deepEqual(warnings(), []);
    const careless = await sdkGuest(url);
    await Promise.all([careless.create("race"), careless.create("race")]);
    assert.equal(warnings().length, 1);
  });

  it(`hold ${PLAYERS} players each`, async () => {
    const { token } = await sdkGuest(server.url);
    for (const [, sockets] of roots()) {
      const open = [];
      while (open.length < PLAYERS) {
        const enter = async () => rawSocket(sockets, token, await server.openMatch("race"));
        open.push(...(await Promise.all(Array.from({ length: AT_ONCE }, enter))));
      }
      assert.equal(open.filter((socket) => socket.readyState === socket.OPEN).length, PLAYERS);
      for (const socket of open) socket.terminate();
    }
  });

  it("keep an idle socket and a long poll for longer than a request may take", async () => {
    const hastened = (text: string) =>
      text
        .replace(/^http \{/m, "$& proxy_read_timeout 60s;")
        .replace(/(proxy_read_timeout) (\d+)s/g, (_, name, s) => `${name} ${(1000 * s) / HASTE}ms`);
    const hasty = await Promise.all(recipes.map((each) => follow(each, server.port, hastened)));
    fronts.push(...hasty);
    await Promise.all(
      roots(hasty).map(async ([site, sockets]) => {
        const { id, ann, bob } = await httpDuel(site, "race");
        const polling = bob.turn(id, 60);
        const { token } = await sdkGuest(server.url);
        const socket = await rawSocket(sockets, token, await server.openMatch("race"));
        let pings = 0;
        socket.on("ping", () => pings++);
        await until(() => pings === 2 || socket.readyState !== socket.OPEN, 60_000);
        assert.equal(socket.readyState, socket.OPEN);
        socket.terminate();
        await ann.move(id, { add: 1 });
        assert.equal((await polling).canMove, true);
      }),
    );
  });
});
