// What a move or a tick costs in each kind of rules, and what undo, a schema, HTTP and size add.
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../../rules/fairness.ts";
import { readView } from "../../../schema/read.ts";
import { countBytes } from "../../wire.ts";
import { inFlight, Rig, sourceOf, withRigs } from "../rig.ts";
import { compare, interleave, type Bench, type Row, type Settings } from "../rows.ts";
import { httpTable, playAt, socketTable, type Table } from "../tables.ts";

const SIZES = [200, 2000];
const VARIANTS = {
  "": "",
  "-schema": "a schema",
  "-undo": "undo",
  "-undo-schema": "undo and a schema",
};
const TABLES = 6;

function withSamples(
  settings: Settings,
  overHttp: boolean,
  use: (rig: Rig) => Promise<Row[]>,
): Promise<Row[]> {
  const gameFiles = [sourceOf("loadtest/bench/costs/games.ts")];
  const starting = Rig.start("roomwright", settings, undefined, { gameFiles });
  return withRigs([starting], async ([rig]) => {
    // The laps are short, and the first rows would otherwise pay for V8's compiling.
    for (const game of settings.short ? [] : ["turns-undo", "flow-undo-schema"]) {
      await playAt(rig, await openTables(rig, game, {}), answers(400));
      if (overHttp) await playAt(rig, await openTables(rig, game, {}, true), answers(40));
    }
    return use(rig);
  });
}

function openTables(rig: Rig, game: string, options: object, http = false): Promise<Table[]> {
  const settings = { options, private: true };
  return inFlight(TABLES, TABLES, async () =>
    http ? httpTable(rig, game, settings) : socketTable(await rig.match(game, 2, settings)),
  );
}

function answers(count: number): unknown[] {
  return new Array<unknown>(count).fill({ answer: 1 });
}

function counted(count: number): string {
  return count.toLocaleString("en-US");
}

async function moveRows(rig: Rig, kind: string, crates: number, laps: number): Promise<Row[]> {
  const trials = [];
  for (const http of [false, true]) {
    for (const variant in VARIANTS) {
      const tables = await openTables(rig, kind + variant, { crates }, http);
      trials.push(() => playAt(rig, tables, answers(http ? 6 : 30)));
    }
  }
  const [plain, ...others] = await interleave(trials, laps);
  const title = `${kind === "flow" ? "A flow" : "Turns"}, ${counted(crates)} items in view`;
  const names = Object.values(VARIANTS);
  const remarks = [
    ...names.slice(1).map((name) => `with ${name}`),
    ...names.map((name) => `over HTTP, with its turn${name && `, ${name}`}`),
  ];
  return [
    { work: `${title}: a move`, unit: "µs", measured: plain.map(({ us }) => us) },
    {
      work: "… its bytes for each client",
      unit: "B",
      measured: plain.map(({ bytes }) => bytes),
      target: kind === "turns" ? 40 : undefined,
    },
    ...others.map((results, index) =>
      compare([results, plain], "us", {
        work: `… ${remarks[index]}`,
        unit: "µs",
        baseline: "plain",
      }),
    ),
  ];
}

async function tickRows(rig: Rig, crates: number, laps: number): Promise<Row[]> {
  const trials = ["ticks", "ticks-schema"].map((game) => async () => {
    const [room] = await rig.match(game, 2, { options: { crates }, private: true });
    const ticks = (): number =>
      (readView((room.state as { shared: object }).shared) as { moves?: number })?.moves ?? 0;
    while (ticks() === 0) await sleep(10);
    const before = ticks();
    const { cpuUs, bytes } = await rig.measure(() => sleep(400));
    const count = ticks() - before;
    await rig.ask("halt");
    return { us: cpuUs / count, bytes: bytes / count / 2 };
  });
  const [plain, declared] = await interleave(trials, laps);
  const work = `Real time, ${counted(crates)} moving items in view: a tick`;
  return [
    { work, unit: "µs", measured: plain.map(({ us }) => us) },
    { work: "… its bytes for each client", unit: "B", measured: plain.map(({ bytes }) => bytes) },
    compare([declared, plain], "us", { work: "… with a schema", unit: "µs", baseline: "plain" }),
  ];
}

export const kinds: Bench = (settings) =>
  withSamples(settings, true, async (rig) => {
    const rows: Row[] = [];
    for (const kind of ["turns", "flow"]) {
      for (const crates of SIZES) rows.push(...(await moveRows(rig, kind, crates, settings.laps)));
    }
    await rig.ask("halt");
    for (const crates of SIZES) rows.push(...(await tickRows(rig, crates, settings.laps)));
    return rows;
  });

/** The moves after the first `skipped` of each lap, with undo and without. */
async function undoRow(
  rig: Rig,
  { laps }: Settings,
  {
    work,
    kind,
    options,
    skipped,
  }: { work: string; kind: string; options: object; skipped: number },
): Promise<Row> {
  const trials = [];
  for (const game of [`${kind}-undo`, kind]) {
    const tables = await openTables(rig, game, options);
    trials.push(async () => {
      await playAt(rig, tables, answers(skipped));
      return playAt(rig, tables, answers(40));
    });
  }
  const results = await interleave(trials, laps);
  return compare(results, "us", { work, unit: "µs", baseline: "without undo", target: 2 });
}

async function strokeRow(rig: Rig): Promise<Row> {
  const random = seededRandom("strokes");
  const [drawer, viewer] = await rig.match("drawing", 2, { private: true });
  const strokes = Array.from({ length: 600 }, () => ({
    color: random.int(8),
    points: Array.from({ length: 8 }, () => random.int(1000)),
  }));
  const last = strokes.splice(-50);
  const draw = async (moves: object[]): Promise<void> => {
    for (const move of moves) await drawer.request("move", { move });
  };
  await draw(strokes);
  let received = 0;
  countBytes(viewer, { received: (bytes) => (received += bytes) });
  await draw(last);
  await new Promise((resolve) => viewer.ping(resolve));
  const json = last.reduce((sum, stroke) => sum + JSON.stringify(stroke).length, 0);
  return {
    work: "A stroke added to a drawing of 550, for each viewer",
    unit: "B",
    measured: [received / last.length],
    baseline: { name: "its JSON", measured: [json / last.length] },
    target: 2,
  };
}

/** Where a cost could follow the size of what is there, and not that of the change. */
export const sizes: Bench = (settings) =>
  withSamples(settings, false, async (rig) => [
    await undoRow(rig, settings, {
      work: "A move with undo, about the 110th question of a round",
      kind: "flow",
      options: { crates: 4, round: 130 },
      skipped: 90,
    }),
    await undoRow(rig, settings, {
      work: "A move with undo, in a world of 1 MB",
      kind: "turns",
      options: { crates: 27_000, shown: 0 },
      skipped: 0,
    }),
    await strokeRow(rig),
  ]);
