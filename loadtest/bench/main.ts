// `npm run bench`: Roomwright beside its baselines, as a Markdown table on standard output.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { Command } from "commander";
import { wholeNumber } from "../../server/cli/flags.ts";
import { arena } from "./arena/visitors.ts";
import { arenaTick } from "./arena/pair.ts";
import { blobs } from "./blobs/cost.ts";
import { examples } from "./costs/examples.ts";
import { kinds, sizes } from "./costs/kinds.ts";
import { hardMaps } from "./hard-maps.ts";
import { heap, idle } from "./idle.ts";
import { listings } from "./listings.ts";
import { lone } from "./lone.ts";
import { move } from "./move.ts";
import { nuggets } from "./nuggets/patches.ts";
import { replays } from "./replays.ts";
import { isMissed, markdownOf, TABLE_HEAD, type Bench, type Settings } from "./rows.ts";
import { scale } from "./scale.ts";
import { scarabs } from "./scarabs/cost.ts";
import { asleep, asleepInCluster } from "./sleep.ts";
import { soak } from "./soak.ts";
import { store } from "./store.ts";
import { wolf } from "./wolf/match.ts";

/** Each gives rows of the table. */
const BENCHES: Record<string, Bench> = {
  "arena-tick": arenaTick,
  move,
  lone,
  heap,
  sizes,
  kinds,
  examples,
  idle,
  nuggets,
  wolf,
  blobs,
  scarabs,
  "hard-maps": hardMaps,
  replays,
  scale,
  store,
  sleep: asleep,
  "sleep-cluster": asleepInCluster,
  listings,
  soak,
  arena,
};

/** Each is a script in this folder that prints its own results and has its own flags. */
const SCRIPTS: Record<string, string> = {
  "blobs-chromium": "blobs/chromium",
  "bot-latency": "bots/latency",
  "bot-strength": "bots/strength",
  "bot-endings": "bots/endings",
  builds: "builds",
  "stock-bot": "bots/stock",
  "house-edge": "bots/house-edge",
  isolation: "isolation/main",
  "nuggets-keys": "nuggets/keys",
  recovery: "recovery",
  "scarabs-chromium": "scarabs/chromium",
  "wolf-latency": "wolf/latency",
  "wolf-tick": "wolf/tick",
  "wolf-traffic": "wolf/traffic",
};

/** The other scripts run from the sources. */
const COMPILED = ["isolation", "stock-bot"];

/** The table of costs. `lone` also times this process, so it comes before `move` leaves its garbage. */
const USUAL = [
  "arena-tick",
  "lone",
  "move",
  "heap",
  "sizes",
  "nuggets",
  "wolf",
  "kinds",
  "examples",
  "blobs",
  "scarabs",
];

function runScript(name: string, flags: string[]): void {
  const source = COMPILED.includes(name)
    ? [`dist/loadtest/bench/${SCRIPTS[name]}.js`]
    : ["--import", "tsx", `loadtest/bench/${SCRIPTS[name]}.ts`];
  if (spawnSync(process.execPath, [...source, ...flags], { stdio: "inherit" }).status !== 0) {
    process.exitCode = 1;
  }
}

/** Prints each row as it comes, and returns all that it has printed. */
async function printTable(names: string[], settings: Settings): Promise<string> {
  const lines: string[] = [];
  function print(line: string): void {
    lines.push(line);
    console.log(line);
  }
  const machine = `${availableParallelism()} × ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`;
  const terms = `commits ${settings.fsync ? "synced" : "not synced"}${settings.short ? ", --short" : ""}`;
  print(`Node ${process.versions.node}, ${machine}; ${terms}. Median (lowest–highest).\n`);
  print(TABLE_HEAD);
  for (const name of names) {
    try {
      const rows = await BENCHES[name](settings);
      // The targets are for the default settings.
      if (!settings.fsync || settings.short) for (const row of rows) delete row.target;
      print(rows.map(markdownOf).join("\n"));
      if (rows.some(isMissed)) process.exitCode = 1;
    } catch (error) {
      console.error(error);
      print(`| \`${name}\` | **failed** | | | |`);
      process.exitCode = 1;
    }
  }
  return lines.join("\n");
}

function writeToManual(table: string): void {
  const page = "docs/performance.md";
  const between = /(?<=<!-- costs -->\n)[^]*(?=<!-- \/costs -->)/;
  writeFileSync(
    page,
    readFileSync(page, "utf8").replace(between, () => `\n${table}\n\n`),
  );
}

const program = new Command("npm run bench --")
  .argument("[names...]", "the benchmarks to run", USUAL)
  .option("--laps <n>", "how often each side is measured", wholeNumber(1, 100), 3)
  .option("--no-fsync", "leave Roomwright's commits unsynced, to see what syncing costs")
  .option("--short", "a light load, only to show that the benchmarks run", false)
  .option("--profile", "print where each server's time goes", false)
  .option("--write", "put the table in docs/performance.md", false)
  .addHelpText(
    "after",
    `\nIn the table: ${Object.keys(BENCHES).join(", ")}.\nWith flags of their own, after their name: ${Object.keys(SCRIPTS).join(", ")}.`,
  );

const [first, ...rest] = process.argv.slice(2);
if (Object.hasOwn(SCRIPTS, first)) {
  runScript(first, rest);
} else {
  const [names] = program.parse().processedArgs as string[][];
  const inTable = names.filter((name) => Object.hasOwn(BENCHES, name));
  const scripts = names.filter((name) => Object.hasOwn(SCRIPTS, name));
  const unknown = names.find((name) => !inTable.includes(name) && !scripts.includes(name));
  if (unknown !== undefined) program.error(`There is no benchmark "${unknown}". Try --help.`);
  const table = await printTable(inTable, program.opts());
  if (program.opts().write) writeToManual(table);
  for (const name of scripts) {
    console.log(`\n${name}:`);
    runScript(name, []);
  }
  // A client whose server has gone would try to come back for ever.
  process.exit();
}
