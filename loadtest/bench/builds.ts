// What builds cost: the start of a server, and a store and a process after many deploys.
import { cpSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { readBuild } from "../../server/loader/build.ts";
import { loadedBuilds } from "../../server/loader/evaluate.ts";
import { PACKAGE_ROOT } from "../../server/package.ts";
import { startServer, type RunningServer } from "../../server/server.ts";
import { DATABASE_FILE } from "../../store/sqlite/file.ts";
import { heapUsed } from "../../test/support/heap.ts";
import { httpAs, httpGuest } from "../../test/support/http.ts";
import { runCli, spawnServer } from "../../test/support/server.ts";
import { tempFolder } from "../../test/support/temp-folder.ts";
import { until } from "../../test/support/until.ts";
import { interleave, isMissed, markdownOf, TABLE_HEAD, type Row } from "./rows.ts";

const DEPLOYS = Number(process.argv[2] ?? 200);
const LAPS = Math.min(9, DEPLOYS);

/** One Left, whose view has Pixi in it. Each edition changes a line of its rules and one of its view. */
function project(): (edition: number) => Promise<string> {
  const folder = tempFolder();
  cpSync(join(PACKAGE_ROOT, "games/oneleft"), folder, { recursive: true });
  symlinkSync(join(PACKAGE_ROOT, "node_modules"), join(folder, "node_modules"));
  const sources = ["view/index.ts", "view/view.ts"].map((name) => join(folder, name));
  const game = join(folder, "game.ts");
  writeFileSync(game, readFileSync(game, "utf8").replace('"oneleft"', '"pegs"'));
  const texts = sources.map((file) => readFileSync(file, "utf8"));
  return async (edition) => {
    for (const [index, file] of sources.entries()) {
      writeFileSync(file, `${texts[index]}\nexport const edition = ${edition};\n`);
    }
    const out = join(folder, "build");
    const { code, stderr } = await runCli(["build", sources[0], "--out", out]);
    if (code !== 0) throw new Error(stderr);
    return out;
  };
}

async function start(build: string): Promise<Row> {
  const trials = [["--game", build], []].map((flags) => {
    const data = tempFolder();
    return async (): Promise<number> => {
      const began = performance.now();
      const server = await spawnServer({ flags, data });
      const seconds = (performance.now() - began) / 1000;
      await server.stop();
      return seconds;
    };
  });
  const [measured, empty] = await interleave(trials, LAPS);
  const baseline = { name: "without --game", measured: empty };
  return { work: "A start with `--game DIR`", unit: "s", measured, baseline, target: 1.2 };
}

async function deploys(build: (edition: number) => Promise<string>): Promise<Row[]> {
  const data = tempFolder();
  const limits = { sleepMs: 1, httpAwayMs: 1 };
  const settings = { data, limits, port: 0, host: "127.0.0.1", rateLimits: false };
  const serve = (folder: string): Promise<RunningServer> =>
    startServer({ ...settings, games: [folder], log: pino({ level: "silent" }) });
  const matches: { id: string; token: string }[] = [];
  const sizes: number[] = [];
  let folder = "";
  for (let edition = 0; edition < DEPLOYS; edition++) {
    const server = await serve((folder = await build(edition)));
    const guest = await httpGuest(server.url);
    const players = [{ id: guest.id, name: guest.name }];
    const { id } = await server.service.open({ game: "pegs", players, options: { players: 1 } });
    matches.push({ id, token: guest.token });
    await httpAs(server.url, guest.token).call("POST", `/matches/${id}/resign`);
    await server.stop();
    sizes.push(statSync(join(data, DATABASE_FILE)).size / 1e6);
  }

  const server = await serve(folder);
  const { library, store } = server.service;
  await until(() => server.service.roomServices.rooms.size === 0, 60_000);
  const before = heapUsed();
  const held = await Promise.all(
    matches.map(async ({ id }) => library.gameOf((await store.summary(id))!)),
  );
  const inUse = (heapUsed() - before) / 1e6;
  held.length = 0;
  await until(() => heapUsed() && loadedBuilds().length <= 1);
  const after = (heapUsed() - before) / 1e6;
  await server.stop();

  const { script, map, browser } = readBuild(folder);
  const whole = [script, map, ...browser.files.values()].reduce(
    (sum, each) => sum + each.length,
    0,
  );
  const copies = { name: "whole copies", measured: [(DEPLOYS * whole) / 1e6] };
  return [
    { work: "The store after one deploy", unit: "MB", measured: [sizes[0]] },
    { work: `The store after ${DEPLOYS}`, unit: "MB", measured: sizes.slice(-1), baseline: copies },
    { work: `More heap with all ${DEPLOYS} builds in use`, unit: "MB", measured: [inUse] },
    { work: "More heap once none is in use", unit: "MB", measured: [after] },
  ];
}

const build = project();
const rows = [await start(await build(0)), ...(await deploys(build))];
console.log([TABLE_HEAD, ...rows.map(markdownOf)].join("\n"));
process.exit(rows.some(isMissed) ? 1 : 0);
