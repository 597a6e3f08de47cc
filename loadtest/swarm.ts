import { fork, type ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../rules/text/refusal.ts";
import { siblingModule } from "../server/package.ts";
import type { Plan } from "./plan.ts";
import { Tally } from "./tally.ts";
import type { Answer, Order } from "./worker.ts";

const SAMPLE_MS = 1000;
/** A worker that is silent for this long is stuck, most likely in a game's bot. */
const ANSWER_MS = 60_000;

/** About one second of a run. */
export interface Moment {
  /** At its end, since the run began. */
  seconds: number;
  players: number;
  movesPerSecond: number;
  errors: number;
  p50: number;
  p99: number;
  generatorLagP99: number;
}

/** What happened during one call of `run`. */
export interface Stretch {
  tally: Tally;
  seconds: number;
  /** Connected, on average. */
  players: number;
  /** The share of the time that the busiest worker was at work. */
  busy: number;
}

/** Simulated players in worker processes. */
export class Swarm {
  /** All that has happened. */
  readonly total = new Tally();
  readonly timeline: Moment[] = [];
  onMoment: ((moment: Moment) => void) | undefined;
  /** Set this to have `run` return at its next sample. */
  interrupted = false;

  readonly #workers: ChildProcess[];
  #matches = 0;
  #began = 0;
  #sampledAt = 0;

  private constructor(workers: ChildProcess[]) {
    this.#workers = workers;
  }

  static async start(plan: Plan, workers: number): Promise<Swarm> {
    const module = new URL(siblingModule("./worker", import.meta.url));
    // What a game prints goes to standard error, which leaves standard output to the report.
    const spawn = (): ChildProcess =>
      fork(module, [JSON.stringify(plan)], { serialization: "advanced", stdio: [0, 2, 2, "ipc"] });
    const swarm = new Swarm(Array.from({ length: workers }, spawn));
    try {
      await Promise.all(swarm.#workers.map((worker) => answerOf(worker)));
    } catch (error) {
      swarm.stop();
      throw error;
    }
    swarm.#began = swarm.#sampledAt = performance.now();
    return swarm;
  }

  get matches(): number {
    return this.#matches;
  }

  /** Plays for this long, while the number of matches goes evenly to `matches`. */
  async run(seconds: number, matches = this.#matches): Promise<Stretch> {
    const began = this.#sampledAt;
    const endsAt = began + 1000 * seconds;
    const count = Math.abs(matches - this.#matches);
    const tally = new Tally();
    const busyMs = this.#workers.map(() => 0);
    let playerMs = 0;
    let changed = 0;
    const changeAt = (): number =>
      changed < count ? began + (1000 * seconds * changed) / count : Infinity;
    do {
      // The last sample takes in a remainder that is too short to stand alone.
      const sampleAt =
        endsAt - this.#sampledAt < 1.5 * SAMPLE_MS ? endsAt : this.#sampledAt + SAMPLE_MS;
      for (; changeAt() <= sampleAt; changed++) {
        await sleepUntil(changeAt());
        this.#changeToward(matches);
      }
      await sleepUntil(sampleAt);
      const from = this.#sampledAt;
      const answers = await this.#ask("sample", tally);
      this.#noteMoment(answers, this.#sampledAt - from);
      answers.forEach(({ busy, players }, index) => {
        busyMs[index] += busy * (this.#sampledAt - from);
        playerMs += players * (this.#sampledAt - from);
      });
    } while ((this.#sampledAt < endsAt || changed < count) && !this.interrupted);
    const ms = this.#sampledAt - began;
    return { tally, seconds: ms / 1000, players: playerMs / ms, busy: Math.max(...busyMs) / ms };
  }

  /** Has every player resign and go. The answers that they wait for count in `last` too. */
  async finish(last?: Tally): Promise<void> {
    await this.#ask("finish", last);
    this.#matches = 0;
  }

  stop(): void {
    for (const worker of this.#workers) worker.kill("SIGKILL");
  }

  #changeToward(matches: number): void {
    const opens = matches > this.#matches;
    const number = opens ? this.#matches++ : --this.#matches;
    tell(this.#workers[number % this.#workers.length], { type: opens ? "open" : "close", number });
  }

  async #ask(type: "sample" | "finish", tally: Tally | undefined): Promise<Answer[]> {
    const answers = await Promise.all(this.#workers.map((worker) => answerOf(worker, { type })));
    this.#sampledAt = performance.now();
    for (const { sample, rateLimit } of answers) {
      if (rateLimit !== undefined && type === "sample") {
        await this.finish();
        throw new Refusal(
          `The server is limiting this address's rate: ${rateLimit}\nFor a load test, start it with --no-rate-limits.`,
        );
      }
      this.total.add(sample);
      tally?.add(sample);
    }
    return answers;
  }

  #noteMoment(answers: Answer[], ms: number): void {
    const tally = new Tally();
    for (const { sample } of answers) tally.add(sample);
    const moment: Moment = {
      seconds: Math.round(this.#sampledAt - this.#began) / 1000,
      players: answers.reduce((sum, { players }) => sum + players, 0),
      movesPerSecond: Math.round((1000 * tally.counts.moves) / ms),
      errors: tally.errorCount,
      p50: tally.percentile("latency", 50),
      p99: tally.percentile("latency", 99),
      generatorLagP99: tally.percentile("lag", 99),
    };
    this.timeline.push(moment);
    this.onMoment?.(moment);
  }
}

async function sleepUntil(time: number): Promise<void> {
  for (let ms; (ms = time - performance.now()) > 0;) await sleep(ms);
}

function tell(worker: ChildProcess, order: Order): void {
  // A worker that has died is reported when it is next asked for an answer.
  worker.send(order, () => {});
}

function answerOf(worker: ChildProcess, order?: Order): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const settle = (answer: Answer | string): void => {
      clearTimeout(timer);
      worker.off("message", settle).off("disconnect", died);
      if (typeof answer !== "string") resolve(answer);
      else reject(new Refusal(`A worker of the load test ${answer}.`));
    };
    const died = (): void => settle("has died");
    const timer = setTimeout(settle, ANSWER_MS, "is stuck");
    worker.on("message", settle).on("disconnect", died);
    if (!worker.connected) died();
    else if (order) tell(worker, order);
  });
}
