import type { Stretch } from "./swarm.ts";
import { figure } from "../tools/report/figures.ts";

const BUSY_LIMIT = 0.9;
/** Timers are never exact, so less than this is not lateness. */
const NOTABLE_LAG_MS = 10;

/** How the generator itself fared. */
export interface Generator {
  /** The share of the time that its busiest worker was at work. */
  busy: number;
  /** How late its timers rang. This is part of every latency. */
  lagP99Ms: number;
  /** Whether the figures describe the generator more than the server. */
  limiting: boolean;
}

export function generatorOf({ tally, busy }: Stretch): Generator {
  const lagP99Ms = tally.percentile("lag", 99);
  const late = lagP99Ms > Math.max(NOTABLE_LAG_MS, tally.percentile("latency", 99) / 2);
  return { busy: Number(busy.toFixed(3)), lagP99Ms, limiting: late || busy > BUSY_LIMIT };
}

export function describeGenerator({ busy, lagP99Ms }: Generator): string {
  return `its busiest worker was at work ${Math.round(100 * busy)}% of the time, and its timers were ${figure(lagP99Ms)} ms late at p99`;
}

export interface Failure {
  part: "generator" | "errors" | "process" | "rounds";
  /** A sentence. */
  detail: string;
}

/** What gave way during a stretch, or undefined if it held. */
export function failureOf(
  stretch: Stretch,
  targetMs: number,
  maxErrors: number,
): Failure | undefined {
  const { tally } = stretch;
  const [p99, ping] = [tally.percentile("latency", 99), tally.percentile("ping", 99)];
  const erred = tally.errorCount > maxErrors;
  if (!erred && tally.counts.moves > 0 && p99 <= targetMs) return undefined;

  const generator = generatorOf(stretch);
  if (generator.limiting) {
    const detail = `The generator, not the server: ${describeGenerator(generator)}. The server may hold more.`;
    return { part: "generator", detail };
  }
  if (erred) {
    const [[cause, count]] = [...tally.errors].sort((a, b) => b[1] - a[1]);
    return { part: "errors", detail: `Errors, most of them (${count}) of one cause: ${cause}` };
  }
  if (tally.counts.moves === 0) return { part: "process", detail: "No move was answered." };
  const times = `p99 was ${figure(p99)} ms for moves and ${figure(ping)} ms for pings`;
  // A ping waits for the event loop and the network, and for nothing else.
  return ping > p99 / 3
    ? { part: "process", detail: `The server's event loop, or the network: ${times}.` }
    : { part: "rounds", detail: `The store's commits, or the game's patch rate: ${times}.` };
}
