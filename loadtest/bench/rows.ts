import { figure } from "../../tools/report/figures.ts";

export interface Settings {
  laps: number;
  fsync: boolean;
  /** A tenth of the load or less: enough to show that a benchmark runs, and no more. */
  short: boolean;
  profile: boolean;
}

/** One line of the results. Each list has a figure for every lap. */
export interface Row {
  work: string;
  unit: string;
  measured: number[];
  baseline?: { name: string; measured: number[] };
  /** The most that passes: of the ratio if there is a baseline, and otherwise of the figure. */
  target?: number;
}

export type Bench = (settings: Settings) => Promise<Row[]>;

/**
 * Runs each trial once a lap, so that they share the machine's moods, and starts each lap with
 * the next of them. Laps for warming up are thrown away. Gives each trial's results.
 */
export async function interleave<Result>(
  trials: ((lap: number) => Promise<Result>)[],
  laps: number,
  warmUps = 1,
): Promise<Result[][]> {
  const results = trials.map((): Result[] => []);
  for (let lap = 0; lap < warmUps + laps; lap++) {
    for (let turn = 0; turn < trials.length; turn++) {
      const index = (lap + turn) % trials.length;
      const result = await trials[index](lap);
      if (lap >= warmUps) results[index].push(result);
    }
  }
  return results;
}

/** A row of one field of the results of `interleave`, whose second trial is the baseline. */
export function compare<Field extends string>(
  [ours, theirs]: Record<NoInfer<Field>, number>[][],
  field: Field,
  { baseline, ...row }: Pick<Row, "work" | "unit" | "target"> & { baseline: string },
): Row {
  const measured = (results: typeof ours): number[] => results.map((result) => result[field]);
  return {
    ...row,
    measured: measured(ours),
    baseline: { name: baseline, measured: measured(theirs) },
  };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Lap by lap, since the two sides of one lap were measured moments apart. */
function ratiosOf({ measured, baseline }: Row): number[] | undefined {
  return baseline && measured.map((value, lap) => value / baseline.measured[lap]);
}

export function isMissed(row: Row): boolean {
  return row.target !== undefined && !(median(ratiosOf(row) ?? row.measured) <= row.target);
}

function spread(values: number[], unit: string, show = figure): string {
  const [low, high] = [show(Math.min(...values)), show(Math.max(...values))];
  return `${show(median(values))}${unit}${low === high ? "" : ` (${low}–${high})`}`;
}

export const TABLE_HEAD =
  "| Work | Roomwright | Baseline | Ratio | Target |\n|---|---|---|---|---|";

/** Medians, with the lowest and the highest lap. */
export function markdownOf(row: Row): string {
  const { work, measured, baseline, target } = row;
  const unit = row.unit && ` ${row.unit}`;
  const ratios = ratiosOf(row);
  const cells = [
    work,
    spread(measured, unit),
    baseline ? `${spread(baseline.measured, unit)}, ${baseline.name}` : "",
    ratios ? spread(ratios, "×", (ratio) => ratio.toFixed(2)) : "",
    target === undefined
      ? ""
      : `≤ ${target}${ratios ? "×" : unit}: ${isMissed(row) ? "**missed**" : "met"}`,
  ];
  return `| ${cells.join(" | ")} |`;
}

/** The one argument of a benchmark that is a script. */
export function secondsAsked(usual: number): number {
  const seconds = Number(process.argv[2] ?? usual);
  if (!(seconds > 0)) throw new RangeError(`${process.argv[2]}: give a number of seconds`);
  return seconds;
}
