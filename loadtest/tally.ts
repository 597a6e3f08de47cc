import { createHistogram, type RecordableHistogram } from "node:perf_hooks";

/** What is timed, in milliseconds. */
const TIMINGS = [
  /** From when a move or an input was due until it was confirmed. */
  "latency",
  /** From asking for a seat until the match's state was there. */
  "join",
  /** A round trip that touches neither the rules nor the store. */
  "ping",
  /** How late the generator's own timers rang. */
  "lag",
] as const;

const COUNTS = ["moves", "overtaken", "joins", "finished", "bytesIn", "bytesOut"] as const;

type Timing = (typeof TIMINGS)[number];
type Counts = Record<(typeof COUNTS)[number], number>;

/** What one worker has seen since its last sample. */
export type Sample = Counts & Record<Timing, number[]> & { errors: Map<string, number> };

export interface Percentiles {
  p50: number;
  p90: number;
  p99: number;
  p999: number;
  max: number;
}

const MAX_CAUSES = 50;
const HOUR_US = 3_600_000_000;

function each<Key extends string, Value>(
  keys: readonly Key[],
  make: () => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, make()])) as Record<Key, Value>;
}

export function emptySample(): Sample {
  return { ...each(COUNTS, () => 0), ...each(TIMINGS, (): number[] => []), errors: new Map() };
}

export function countError(errors: Map<string, number>, cause: string, count = 1): void {
  const key = errors.has(cause) || errors.size < MAX_CAUSES ? cause : "other causes";
  errors.set(key, (errors.get(key) ?? 0) + count);
}

/** The sum of many samples, in constant memory. Timings keep three significant digits. */
export class Tally {
  readonly counts: Counts = each(COUNTS, () => 0);
  readonly errors = new Map<string, number>();
  readonly #histograms: Record<Timing, RecordableHistogram> = each(TIMINGS, () =>
    createHistogram({ highest: HOUR_US, figures: 3 }),
  );

  add(sample: Sample): void {
    for (const name of COUNTS) this.counts[name] += sample[name];
    this.addErrors(sample.errors);
    for (const name of TIMINGS) {
      for (const ms of sample[name]) {
        this.#histograms[name].record(Math.min(HOUR_US, Math.max(1, Math.round(ms * 1000))));
      }
    }
  }

  addErrors(errors: Map<string, number>): void {
    for (const [cause, count] of errors) countError(this.errors, cause, count);
  }

  get errorCount(): number {
    return [...this.errors.values()].reduce((sum, count) => sum + count, 0);
  }

  /** 0 if nothing was timed. */
  percentile(timing: Timing, percent: number): number {
    const histogram = this.#histograms[timing];
    return histogram.count === 0 ? 0 : histogram.percentile(percent) / 1000;
  }

  percentiles(timing: Timing): Percentiles {
    const [p50, p90, p99, p999, max] = [50, 90, 99, 99.9, 100].map((percent) =>
      this.percentile(timing, percent),
    );
    return { p50, p90, p99, p999, max };
  }
}
