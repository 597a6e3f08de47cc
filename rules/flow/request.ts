// What a round yields, and the sentences for the ways in which that goes wrong.
import type { Seat } from "../contract.ts";
import type { QuestionRules } from "./asking.ts";

/** What `ask` and its like return. Under `yield*` it yields itself once, and returns the answer. */
export class Request implements IterableIterator<Request, unknown, unknown> {
  readonly kind: "ask" | "askEach" | "askFirst" | "pause" | "turn" | "action";
  readonly seats: readonly Seat[];
  readonly name: string;
  readonly question: QuestionRules;
  /** Whether a `yield*` is waiting for it. */
  isRunning = false;

  constructor(
    kind: Request["kind"],
    seats: readonly Seat[],
    name: string,
    question: QuestionRules,
  ) {
    this.kind = kind;
    this.seats = seats;
    this.name = name;
    this.question = question;
  }

  [Symbol.iterator](): this {
    return this;
  }

  next(answer?: unknown): IteratorResult<Request, unknown> {
    this.isRunning = !this.isRunning;
    return this.isRunning ? { done: false, value: this } : { done: true, value: answer };
  }

  /** A mistaken `await` stops here for good, and does not run on outside its match. */
  // oxlint-disable-next-line unicorn/no-thenable
  then(): void {}

  expectSeats(seats: readonly Seat[], seatCount: number): void {
    for (const seat of seats) {
      if (Number.isInteger(seat) && seat >= 0 && seat < seatCount) continue;
      throw this.mistake(`is put to ${JSON.stringify(seat)}, which is not a seat`);
    }
  }

  /** An error whose sentence begins with this request's name. */
  mistake(rest: string, cause?: unknown): TypeError {
    const { kind, name } = this;
    const named = `The ${kind === "action" ? kind : "question"} "${name}"`;
    const subject = kind === "pause" || kind === "turn" ? `A ${kind}` : named;
    return new TypeError(`${subject} ${rest}.`, cause === undefined ? {} : { cause });
  }
}

export function notWaitedFor(request: Request, cause?: unknown): TypeError {
  const advice = `write yield* match.${request.kind}(…), with no await`;
  return request.mistake(`is not waited for: ${advice}`, cause);
}

export function isGenerator(value: unknown): value is Generator {
  return Object.prototype.toString.call(value) === "[object Generator]";
}

/** For what `round()` returned in place of a generator. `asked` gives its first request. */
export function notAGenerator(value: unknown, asked: () => Request | undefined): TypeError {
  const asyncGenerator = value as Partial<AsyncGenerator> | undefined;
  // An async generator runs up to its first question only when it is told to.
  const promise = asyncGenerator?.[Symbol.asyncIterator] ? asyncGenerator.next!() : value;
  const request = asked();
  const advice = `write *round(world, match), and yield* match.${request?.kind ?? "ask"}(…)`;
  if (!(promise instanceof Promise)) {
    const fault = `round() is not a generator: ${advice}`;
    return request?.mistake(`is not waited for, as ${fault}`) ?? new TypeError(`${fault}.`);
  }
  promise.catch(() => {});
  const fault = `rules cannot await, so drop the async: ${advice}`;
  return request?.mistake(`is in an async round(), but ${fault}`) ?? new TypeError(`${fault}.`);
}

/** For what was yielded with no star. */
export function starless(value: unknown): TypeError {
  const first = isGenerator(value) ? (value.next().value as unknown) : value;
  if (!(first instanceof Request)) {
    return new TypeError("round() yields what is no question or pause: write yield* match.ask(…).");
  }
  const call = first === value ? `match.${first.kind}(…)` : "before the generator that asks it";
  return first.mistake(`is behind a yield without its star: write yield* ${call}`);
}

/** For rounds that follow each other and wait for nobody. */
export function endless(rounds: number, unanswered: Request | undefined): TypeError {
  const fault = `round() has run ${rounds} times without returning an outcome`;
  return (
    unanswered?.mistake(`is put to no seat that is still in, and ${fault}`) ??
    new TypeError(`${fault}, and asks nothing. Does a call of a generator lack its yield*?`)
  );
}
