import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { editionOf, isRealTime } from "../../rules/contract.ts";
import { entriesOf, stepsOf, type Entry } from "../../rules/journal.ts";
import { printable } from "../../rules/text/printable.ts";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { makeReplayFile } from "../../rules/replay/file.ts";
import type { Game } from "../../rooms/game.ts";
import type { Offering } from "../../server/loader/catalog.ts";
import { offeringsOf } from "../../server/loader/target.ts";
import { shellWord } from "../../server/cli/flags.ts";
import { readReplay } from "../../server/cli/replay.ts";
import { FAULTS, shown, type FaultKind } from "./fault.ts";
import { plannerOf } from "./plans.ts";
import { playJournal, playMatch, type Run } from "./runs.ts";
import { shrink } from "./shrink.ts";
import { STOPPED } from "./stored.ts";
import { subjectOf, type Subject } from "./subject.ts";
import { layTripwires } from "./tripwires.ts";

const MAX_STEPS = 10_000;
/** Half an hour. */
const MAX_TICKS = 54_000;
const ENTRIES_SHOWN = 30;
/** A journal's id starts with this, and ends with the kind of its fault. */
const ID_PREFIX = "check-";

interface CheckFlags {
  matches: number;
  seconds: number;
  seed: string;
  options?: string;
  maxSteps?: number;
  allow?: string[];
  out: string;
  journal?: string;
}

export async function check(target: string, flags: CheckFlags): Promise<void> {
  const unknown = flags.allow?.find((kind) => !Object.hasOwn(FAULTS, kind));
  if (unknown)
    throw new Refusal(`--allow ${unknown}: give one of ${Object.keys(FAULTS).join(", ")}.`);
  const offerings = await offeringsOf(target);
  layTripwires();
  const passed = flags.journal
    ? [await checkJournal(offerings, flags.journal, flags)]
    : offerings.map((offering) => checkGame(offering, target, flags));
  if (passed.includes(false)) process.exitCode = 1;
}

function subjectFor(game: Game, flags: CheckFlags): Subject {
  const maxSteps = flags.maxSteps ?? (isRealTime(game.rules) ? MAX_TICKS : MAX_STEPS);
  return subjectOf(game, maxSteps, (flags.allow ?? []) as FaultKind[]);
}

function checkGame(offering: Offering, target: string, flags: CheckFlags): boolean {
  const { game } = offering;
  const subject = subjectFor(game, flags);
  const planOf = plannerOf(offering, flags.seed, optionsOf(flags));
  const deadline = performance.now() + 1000 * flags.seconds;
  const endings = new Map<string, number>();
  let [matches, steps] = [0, 0];
  do {
    const run = playMatch(subject, planOf(matches++));
    if (run.fault) {
      const smallest = shrink(subject, run, planOf);
      printFault(smallest);
      printCommand(smallest, target, flags);
      return false;
    }
    steps += run.steps.length;
    const ending = run.reason ?? "unfinished";
    endings.set(ending, (endings.get(ending) ?? 0) + 1);
  } while (matches < flags.matches && performance.now() < deadline);

  const cut = matches < flags.matches ? `, all that fit in --seconds ${flags.seconds}` : "";
  const tally = [...endings].sort((a, b) => b[1] - a[1]).map(([why, count]) => `${why} ${count}`);
  say(
    `ok ${game.name}: no fault in ${matches} ${matches === 1 ? "match" : "matches"} (${steps} steps${cut})`,
  );
  say(`   endings: ${tally.join(", ")}`);
  if (subject.imaginedFault !== undefined) {
    say("   The rules throw in matches that the stock bot imagines, which weakens it.");
    if (game.rules.scramble) say("   Does scramble() make worlds that no match could reach?");
    say(subject.imaginedFault.replace(/^/gm, "     "));
  }
  if (game.rules.own && !game.rules.scramble) say("   Leaks were not looked for: add scramble().");
  // An empty one is how rules with undo say that they have no secret.
  const isOpen = !game.rules.own && "undo" in game.rules;
  if (game.rules.scramble && !subject.scrambled && !isOpen) {
    say("   Leaks were not looked for: scramble() never changed the world.");
  }
  if (isRealTime(game.rules) && game.rules.predict && !subject.predicted) {
    say("   predict() never changed a view. It must change the one that it is given, in place.");
  }
  for (const given of game.smooth ?? []) {
    const path = typeof given === "string" ? given : given.path;
    if (!subject.smoothed.has(path)) say(`   No seat's view had a number at "${path}" of smooth.`);
  }
  const unguarded = [...subject.ownFields].filter(([, { varies, redrawn }]) => varies && !redrawn);
  if (subject.scrambled && unguarded.length > 0) {
    const paths = unguarded.map(([path]) => path).join(", ");
    say(
      `   scramble() never changed another seat's ${paths}. If that is a secret, its leaks go unseen.`,
    );
  }
  return true;
}

function optionsOf({ options }: CheckFlags): unknown {
  try {
    return options === undefined ? undefined : JSON.parse(options);
  } catch {
    throw new Refusal(`--options must be JSON, such as '{"size": 5}'.`);
  }
}

async function checkJournal(
  offerings: Offering[],
  file: string,
  flags: CheckFlags,
): Promise<boolean> {
  const { id, header, entries, result } = await readReplay(file);
  const current = offerings.find(({ game }) => game.name === header.game)?.game;
  const game = current && editionOf(current, header.version);
  if (!game) throw new Refusal(`${file} needs version ${header.version} of "${header.game}".`);
  const journal = { header, steps: [...stepsOf(entries)] };
  const run = playJournal(subjectFor(game, flags), journal, id.replace(ID_PREFIX, ""));
  if (run.fault) printFault(run);
  else say(`ok ${game.name}: no fault in ${file}`);
  if (!run.fault && result.outcome.reason === "aborted") {
    say("   Its server aborted this match. If the game is unchanged, that server's log says why.");
  }
  return !run.fault;
}

function printFault({ header, steps, fault }: Run): void {
  const entries = entriesOf(steps);
  const hidden = Math.max(0, entries.length - ENTRIES_SHOWN);
  say(`FAILED ${header.game}: ${FAULTS[fault!.kind]} [${fault!.kind}]\n`);
  say(`${fault!.message.replace(/^/gm, "  ")}\n`);
  say(
    `  The journal, with the seed ${shown(header.seed)} and the options ${shown(header.options)}:`,
  );
  if (hidden > 0) say(`        (${hidden} earlier entries)`);
  entries.slice(hidden).forEach((entry, index) => {
    say(`  ${String(hidden + index + 1).padStart(4)}  ${inWords(entry)}`);
  });
}

function inWords(entry: Entry): string {
  switch (entry.type) {
    case "join":
      return `${entry.name} joins`;
    case "start":
      return "The match starts";
    case "move":
      return `Seat ${entry.seat} plays ${shown(entry.move)}`;
    case "timeout":
      return "The deadline passes";
    case "leave":
      return `Seat ${entry.seat} goes out (${entry.reason})`;
    case "ticks":
      return `Ticks: ${entry.count}, with ${entry.changes.length} changes of input`;
    default:
      return shown(entry);
  }
}

function printCommand({ header, steps, fault }: Run, target: string, flags: CheckFlags): void {
  const file = join(flags.out, `${header.game}-${fault!.kind}.jsonl`);
  const result = { outcome: STOPPED, world: "" };
  const replay = { id: ID_PREFIX + fault!.kind, createdAt: 0, header, entries: entriesOf(steps) };
  try {
    mkdirSync(flags.out, { recursive: true });
    writeFileSync(file, makeReplayFile({ ...replay, result }));
  } catch (error) {
    throw new Refusal(`Cannot save the journal: ${messageOf(error)}. Give --out DIR.`);
  }
  const words = [target, "--journal", file, ...(flags.allow ?? []).flatMap((k) => ["--allow", k])];
  if (flags.maxSteps) words.push("--max-steps", String(flags.maxSteps));
  say(`\n  Play it again: npx roomwright check ${words.map(shellWord).join(" ")}`);
}

function say(text: string): void {
  console.log(text.split("\n").map(printable).join("\n"));
}
