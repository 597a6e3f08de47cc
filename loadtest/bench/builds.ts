// What builds cost: the start of a server, and a store and a process after many deploys.
import { cpSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { pino } from "pino";
import { idOf, readBuild, writeBuild, type Build } from "../../server/loader/build.ts";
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
const FIRST_EDITION = 100_000;

/** Builds One Left, whose view has Pixi in it. An edition changes a line of its rules and one of its view. */
function compiler(): (edition: number) => Promise<Build> {
  const folder = tempFolder();
  cpSync(join(PACKAGE_ROOT, "games/oneleft"), folder, { recursive: true });
  symlinkSync(join(PACKAGE_ROOT, "node_modules"), join(folder, "node_modules"));
  const sources = ["view/index.ts", "view/view.ts"].map((name) => join(folder, name));
  const game = join(folder, "game.ts");
  writeFileSync(game, readFileSync(game, "utf8").replace('"oneleft"', '"pegs"'));
  const texts = sources.map((file) => readFileSync(file, "utf8"));
  return async (edition) => {
    for (const [index, file] of sources.entries()) {
      writeFileSync(file, `${texts[index]}\nexport const edition = "${markOf(edition)}";\n`);
    }
    const out = join(folder, "build");
    const { code, stderr } = await runCli(["build", sources[0], "--out", out]);
    if (code !== 0) throw new Error(stderr);
    return readBuild(out);
  };
}

function markOf(edition: number): string {
  return `edition ${FIRST_EDITION + edition}`;
}

/** The build with its edition's mark replaced, and new hashes in the names of the `changing` files. */
function asEdition(build: Build, changing: string[], edition: number): Build {
  const names = changing.map((path) => basename(path));
  function edit(text: string): string {
    return names.reduce(
      (edited, name, index) => {
        const hash = idOf(`${edition} ${index}`).slice(0, 8);
        return edited.replaceAll(name, name.replace(/.{8}(?=\.\w+$)/, hash));
      },
      text.replace(/edition \d{6}/g, markOf(edition)),
    );
  }
  const { entry, files } = build.browser!;
  const edited = [...files].map(([name, bytes]): [string, Uint8Array] => [
    edit(name),
    changing.includes(name) ? Buffer.from(edit(Buffer.from(bytes).toString())) : bytes,
  ]);
  const script = edit(build.script);
  const browser = { entry: edit(entry), files: new Map(edited) };
  return { ...build, id: idOf(script), script, map: edit(build.map), browser };
}

/**
 * Compiling takes seconds, so only two editions are. The rest follow from one of them, once the two
 * are seen to differ in nothing but what `asEdition` changes.
 */
async function editions(): Promise<(edition: number) => string> {
  const compile = compiler();
  const [one, other] = [await compile(0), await compile(1)];
  const onlyIn = (build: Build, beside: Build): string[] =>
    [...build.browser!.files.keys()].filter((name) => !beside.browser!.files.has(name));
  const made = (edition: number): Build => asEdition(one, onlyIn(one, other), edition);
  if (!isDeepStrictEqual(made(2), asEdition(other, onlyIn(other, one), 2))) {
    throw new Error("Two editions differ in more than their mark and their files' names.");
  }
  const folder = tempFolder();
  return (edition) => (writeBuild(folder, made(edition)), folder);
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

async function deploys(build: (edition: number) => string): Promise<Row[]> {
  const data = tempFolder();
  const limits = { sleepMs: 1, httpAwayMs: 1 };
  const settings = { data, limits, port: 0, host: "127.0.0.1", rateLimits: false };
  const serve = (folder: string): Promise<RunningServer> =>
    startServer({ ...settings, games: [folder], log: pino({ level: "silent" }) });
  const matches: { id: string; token: string }[] = [];
  const sizes: number[] = [];
  let folder = "";
  for (let edition = 0; edition < DEPLOYS; edition++) {
    const server = await serve((folder = build(edition)));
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

const build = await editions();
const rows = [await start(build(0)), ...(await deploys(build))];
console.log([TABLE_HEAD, ...rows.map(markdownOf)].join("\n"));
process.exit(rows.some(isMissed) ? 1 : 0);
