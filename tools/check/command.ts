import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Piscina } from "piscina";
import { editionOf } from "../../rules/contract.ts";
import { entriesOf, stepsOf } from "../../rules/journal.ts";
import { printable } from "../../rules/text/printable.ts";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { makeReplayFile } from "../../rules/replay/file.ts";
import type { Offering } from "../../server/loader/catalog.ts";
import { offeringsOf } from "../../server/loader/target.ts";
import { shareGame } from "../../server/loader/threads.ts";
import { shellWord } from "../../server/cli/flags.ts";
import { readReplay } from "../../server/cli/replay.ts";
import { siblingModule } from "../../server/package.ts";
import { poolOf } from "../pool.ts";
import { scenesOf } from "../scenes/load.ts";
import { inWords } from "../words.ts";
import { FAULTS, shown, type FaultKind } from "./fault.ts";
import { plannerOf } from "./plans.ts";
import { notesOn, together, unreached } from "./seen.ts";
import { STOPPED } from "./stored.ts";
import type { Settings } from "./subject.ts";
import type { Failure, Share, Tasks } from "./thread.ts";

const ENTRIES_SHOWN = 30;
/** A journal's id starts with this, and ends with the kind of its fault. */
const ID_PREFIX = "check-";

interface CheckFlags {
  matches: number;
  seconds: number;
  seed: string;
  threads: number;
  options?: string;
  seatData?: string;
  maxSteps?: number;
  allow?: string[];
  out: string;
  journal?: string;
}

export async function check(target: string, flags: CheckFlags): Promise<void> {
  const settings = settingsOf(flags);
  const offerings = await offeringsOf(target);
  const pool = poolOf(siblingModule("./thread", import.meta.url), flags.threads);
  try {
    const passed = flags.journal
      ? await checkJournal(pool, offerings, flags.journal, settings)
      : await checkGames(pool, offerings, settings, (failed) =>
          printCommand(failed, target, flags),
        );
    if (!passed) process.exitCode = 1;
  } finally {
    await pool.destroy();
  }
}

function settingsOf(flags: CheckFlags): Settings {
  const { matches, seconds, seed, maxSteps, allow = [] } = flags;
  const unknown = allow.find((kind) => !Object.hasOwn(FAULTS, kind));
  if (unknown)
    throw new Refusal(`--allow ${unknown}: give one of ${Object.keys(FAULTS).join(", ")}.`);
  const options = jsonOf(flags.options, `--options must be JSON, such as '{"size": 5}'.`);
  const advice = `--seat-data must be a list in JSON, such as '[{"deck": "red"}, {"deck": "blue"}]'.`;
  const seatData = jsonOf(flags.seatData ?? "[]", advice);
  if (!Array.isArray(seatData)) throw new Refusal(advice);
  return { matches, seconds, seed, options, maxSteps, allowed: allow as FaultKind[], seatData };
}

function jsonOf(text: string | undefined, advice: string): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    throw new Refusal(advice);
  }
}

/** Calls a function of thread.ts on a thread. */
async function call<Name extends keyof Tasks>(
  pool: Piscina,
  name: Name,
  job: Parameters<Tasks[Name]>[0],
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  try {
    return await pool.run([name, job]);
  } catch (error) {
    throw new Refusal(`A match of ${job.game.name} ended its thread: ${messageOf(error)}`);
  }
}

async function checkGames(
  pool: Piscina,
  offerings: Offering[],
  settings: Settings,
  save: (failed: Failure) => void,
): Promise<boolean> {
  const byBuild = new Map<string, Share[]>();
  let passed = true;
  for (const offering of offerings) {
    const { game, maps } = offering;
    // Options that the game refuses are refused here, in its own words.
    plannerOf({ ...settings, game }, maps)(0);
    // A scene has options of its own.
    const staged = settings.options === undefined ? await scenesOf(offering) : [];
    const scenes = staged.filter((scene) => "steps" in scene);
    const job = { game: shareGame(game)!, maps, settings, scenes };
    const next = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const length = Math.min(pool.maxThreads, settings.matches);
    const shares = await Promise.all(
      Array.from({ length }, () => call(pool, "play", { ...job, next })),
    );
    const [failed] = shares
      .flatMap((share) => share.failed ?? [])
      .sort((a, b) => a.index - b.index);
    if (failed) {
      const smallest = await call(pool, "shorten", { ...job, failed });
      printFault(smallest);
      save(smallest);
      passed = false;
      continue;
    }
    // Only now, since a fault of the rules breaks scenes too, and has the better report.
    const broken = staged.find((scene) => "fault" in scene);
    if (broken) {
      say(`FAILED ${game.name}: the scene ${broken.name} ${broken.fault}`);
      passed = false;
      continue;
    }
    const seen = together(shares.map((share) => share.seen));
    const { matches, steps } = seen;
    const cut = matches < settings.matches ? `, all that fit in --seconds ${settings.seconds}` : "";
    say(
      `ok ${game.name}: no fault in ${matches} ${matches === 1 ? "match" : "matches"} (${steps} steps${cut})`,
    );
    if (seen.scenes.size > 0)
      say(`Also from the scenes: ${[...seen.scenes].sort().join(", ")}.`, "   ");
    for (const note of notesOn(game, seen, settings.seatData.length > 0)) say(note, "   ");
    byBuild.set(job.game.build, [...(byBuild.get(job.game.build) ?? []), ...shares]);
  }
  // The games of one file share its lines.
  for (const shares of passed ? byBuild.values() : []) {
    const seen = together(shares.map((share) => share.seen));
    const coverages = shares.map((share) => share.coverage);
    for (const note of unreached(coverages, seen)) say(note, "   ");
  }
  return passed;
}

async function checkJournal(
  pool: Piscina,
  offerings: Offering[],
  file: string,
  settings: Settings,
): Promise<boolean> {
  const { id, header, entries, result } = await readReplay(file);
  const current = offerings.find(({ game }) => game.name === header.game)?.game;
  const game = current && editionOf(current, header.version);
  if (!game) throw new Refusal(`${file} needs version ${header.version} of "${header.game}".`);
  const run = { header, steps: [...stepsOf(entries)] };
  const job = { game: shareGame(game)!, maps: {}, settings, run, kind: id.replace(ID_PREFIX, "") };
  const failed = await call(pool, "replay", job);
  if (failed) printFault(failed);
  else say(`ok ${game.name}: no fault in ${file}`);
  if (!failed && result.outcome.reason === "aborted") {
    say("   Its server aborted this match. If the game is unchanged, that server's log says why.");
  }
  return !failed;
}

function printFault({ header, steps, fault }: Failure): void {
  const entries = entriesOf(steps);
  const hidden = Math.max(0, entries.length - ENTRIES_SHOWN);
  say(`FAILED ${header.game}: ${FAULTS[fault.kind]} [${fault.kind}]\n`);
  say(`${fault.message.replace(/^/gm, "  ")}\n`);
  say(
    `  The journal, with the seed ${shown(header.seed)} and the options ${shown(header.options)}:`,
  );
  if (hidden > 0) say(`        (${hidden} earlier entries)`);
  entries.slice(hidden).forEach((entry, index) => {
    say(`  ${String(hidden + index + 1).padStart(4)}  ${inWords(entry)}`);
  });
}

function printCommand({ header, steps, fault }: Failure, target: string, flags: CheckFlags): void {
  const file = join(flags.out, `${header.game}-${fault.kind}.jsonl`);
  const result = { outcome: STOPPED, world: "" };
  const replay = { id: ID_PREFIX + fault.kind, createdAt: 0, header, entries: entriesOf(steps) };
  try {
    mkdirSync(flags.out, { recursive: true });
    writeFileSync(file, makeReplayFile({ ...replay, result }));
  } catch (error) {
    throw new Refusal(`Cannot save the journal: ${messageOf(error)}. Give --out DIR.`);
  }
  const words = [target, "--journal", file, ...(flags.allow ?? []).flatMap((k) => ["--allow", k])];
  if (flags.maxSteps) words.push("--max-steps", String(flags.maxSteps));
  if (flags.seatData) words.push("--seat-data", flags.seatData);
  say(`\n  Play it again: npx roomwright check ${words.map(shellWord).join(" ")}`);
}

function say(text: string, indent = ""): void {
  console.log(
    text
      .split("\n")
      .map((line) => indent + printable(line))
      .join("\n"),
  );
}
