import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Piscina } from "piscina";
import { isRealTime } from "../../rules/contract.ts";
import { printable } from "../../rules/text/printable.ts";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import type { Offering } from "../../server/loader/catalog.ts";
import { offeringsOf } from "../../server/loader/target.ts";
import { shareGame } from "../../server/loader/threads.ts";
import { siblingModule } from "../../server/package.ts";
import { poolOf } from "../pool.ts";
import { comparisonOf, findingsOf, subtitleOf } from "./findings.ts";
import type { Played } from "./match.ts";
import { pageOf } from "./page.tsx";
import { scheduleOf, type Schedule, type Settings } from "./schedule.ts";
import { progressOf } from "./progress.ts";
import { highlightsOf, variantReport, type Report } from "./report.ts";
import { Tally } from "./tally.ts";
import type { Job } from "./thread.ts";

/** Browsers open no address much longer than this. */
const MAX_LINK_LENGTH = 1_000_000;
const MARKS = { good: "ok", warning: "!", bad: "FAILED", faint: "?" };

interface PlaytestFlags extends Settings {
  threads: number;
  out: string;
  site: string;
  json?: boolean;
}

type Pool = Piscina<Job, Played>;

export async function playtest(target: string, flags: PlaytestFlags): Promise<void> {
  const schedules = (await offeringsOf(target)).map((offering) => ({
    offering,
    schedule: scheduleOf(offering, flags),
  }));
  writing(flags.out, () => mkdirSync(join(flags.out, "replays"), { recursive: true }));
  const pool: Pool = poolOf(siblingModule("./thread", import.meta.url), flags.threads);
  // The first Ctrl-C still gives a report on the matches so far.
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  process.once("SIGINT", stop);
  try {
    for (const { offering, schedule } of schedules) {
      if (stopping.signal.aborted) break;
      const tallies = await playAll(pool, offering, schedule, stopping.signal);
      const report = reportOf(offering, schedule, tallies, flags);
      const links = await saveReplays(pool, offering, report, tallies, flags);
      save(report, links, flags);
      if (report.variants.some(({ faults }) => faults.length > 0)) process.exitCode = 1;
    }
  } finally {
    process.off("SIGINT", stop);
    await pool.destroy();
  }
}

/** The tallies of the variants that had a match. */
async function playAll(
  pool: Pool,
  { game }: Offering,
  schedule: Schedule,
  stopped: AbortSignal,
): Promise<Map<number, Tally>> {
  const tallies = schedule.variants.map(() => new Tally());
  const progress = progressOf(game.name, schedule.matches.length);
  const queue = schedule.matches.entries();
  const waiting = new Map<number, Played>();
  let added = 0;

  function add(index: number): void {
    const { variant, skill, fixture } = schedule.matches[index];
    tallies[variant].add(index, fixture, skill, waiting.get(index)!);
    waiting.delete(index);
  }

  async function work(): Promise<void> {
    const signal = AbortSignal.any([stopped]);
    for (const [index, { fixture }] of queue) {
      const job = { game: shareGame(game)!, fixture, withReplay: false };
      waiting.set(index, await pool.run(job, { signal }));
      while (waiting.has(added)) add(added++);
      progress.show(added + waiting.size);
    }
  }

  try {
    // Twice as many as there are threads, so that none waits for this one.
    await Promise.all(Array.from({ length: 2 * pool.maxThreads }, work));
  } catch (error) {
    if (!stopped.aborted)
      throw new Refusal(`A match of ${game.name} ended its thread: ${messageOf(error)}`);
  } finally {
    progress.clear();
  }
  for (const index of waiting.keys()) add(index);
  const played = [...tallies.entries()].filter(([, { even }]) => even.length > 0);
  if (played.length === 0) throw new Refusal("Stopped before a match had ended.");
  return new Map(played);
}

function reportOf(
  { game, info }: Offering,
  schedule: Schedule,
  tallies: Map<number, Tally>,
  { level, seed }: Settings,
): Report {
  const all = [...tallies.values()];
  const legal = all.flatMap((tally) => [...tally.legal]);
  return {
    game: game.name,
    title: info.title,
    level,
    seed,
    unit: isRealTime(game.rules) ? "seconds" : "moves",
    played: all.reduce((sum, { even, skill }) => sum + even.length + skill.length, 0),
    planned: schedule.matches.length,
    variants: [...tallies].map(([index, tally]) =>
      variantReport(game, schedule.variants[index], tally, legal),
    ),
  };
}

/** Plays a few matches again to get their files. Returns each file's link, which holds the match. */
async function saveReplays(
  pool: Pool,
  { game }: Offering,
  report: Report,
  tallies: Map<number, Tally>,
  { out, site }: PlaytestFlags,
): Promise<Map<string, string>> {
  const links = new Map<string, string>();
  const saving = [...tallies.values()].flatMap((tally, variant) =>
    [...highlightsOf(tally)].map(async ([{ index, fixture }, title]) => {
      const file = `replays/${report.game}-${index}.jsonl`;
      report.variants[variant].replays.push({ title, file, seed: fixture.header.seed! });
      const { replay } = await pool.run({ game: shareGame(game)!, fixture, withReplay: true });
      writing(out, () => writeFileSync(join(out, file), replay!));
      const link = `${site}replay/${report.game}#${gzipSync(replay!).toString("base64")}`;
      if (link.length <= MAX_LINK_LENGTH) links.set(file, link);
    }),
  );
  await Promise.all(saving);
  return links;
}

function save(report: Report, links: Map<string, string>, { out, json }: PlaytestFlags): void {
  const [page, data] = ["html", "json"].map((extension) =>
    join(out, `${report.game}.${extension}`),
  );
  writing(out, () => {
    writeFileSync(page, pageOf(report, links));
    writeFileSync(data, `${JSON.stringify(report)}\n`);
  });
  if (json) return console.log(JSON.stringify(report));

  const rows = comparisonOf(report).filter((cells) => cells.some(Boolean));
  const widths = rows[0].map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  const lines = [
    `${report.title}: ${subtitleOf(report)}\n`,
    ...rows.map(
      (cells) =>
        `  ${cells
          .map((cell, column) => cell.padEnd(widths[column]))
          .join("   ")
          .trimEnd()}`,
    ),
    "",
    ...findingsOf(report).map(({ tone, text }) => `  ${MARKS[tone].padEnd(2)} ${text}`),
    `\nThe report is in ${page}, and its figures in ${data}.`,
  ];
  console.log(lines.join("\n").split("\n").map(printable).join("\n"));
}

function writing(folder: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new Refusal(`Cannot write to ${folder}: ${messageOf(error)}. Give another --out.`);
  }
}
