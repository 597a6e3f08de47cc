import { z, type ZodType } from "zod";
import { MAX_WAIT_MS } from "../waits/clock.ts";
import type { Seat } from "../contract.ts";
import { sameData, throughJson } from "../data.ts";
import { expectKeys, expectNoAsync } from "../mistakes.ts";
import type { Random } from "../random.ts";
import { complaint } from "../text/complaint.ts";
import { refused, type Refused } from "../text/refusals.ts";
import { samplerOf } from "../samples.ts";
import { picked, randomPick, refusalOf, type FlowMove, type Question } from "./question.ts";
import type { Request } from "./request.ts";

const MAX_CHOICES = 10_000;
/** A random value of a shape may fail its refinements. */
const TRIES_AT_A_SHAPE = 100;
const KEYS = "choices count shape title label ms secret otherwise undoable samples".split(" ");
const PASSED = Symbol();

/** A request at which a round stands, and the answers that it has so far. */
export class OpenQuestion {
  readonly request: Request;
  readonly #look: <Value>(run: () => Value) => Value;
  readonly #answers = new Map<Seat, unknown>();
  #first: { seat: Seat; answer: unknown } | undefined;
  #jsonShape: Record<string, unknown> | undefined;

  /** `look` runs those of the question's functions that must move no generator. */
  constructor(request: Request, look: <Value>(run: () => Value) => Value) {
    this.request = request;
    this.#look = look;
  }

  /** Whether the other seats need not answer. */
  get isDecided(): boolean {
    return this.#first !== undefined;
  }

  /** Throws a sentence if the rules asked what cannot be asked. */
  check(seatCount: number, awaited: readonly Seat[], legacy: boolean): void {
    const { request } = this;
    const { choices, shape, ms, secret } = request.question;
    if ((ms !== undefined || request.kind === "pause") && !(ms! >= 0 && ms! <= MAX_WAIT_MS)) {
      throw request.mistake(`lasts ${ms} ms: give 0 to ${MAX_WAIT_MS}`);
    }
    if (request.kind === "pause") return;
    if (typeof request.name !== "string") {
      throw new TypeError(`A question has no name: write match.${request.kind}(…, "name", {…}).`);
    }
    if (secret && ms === undefined) throw request.mistake("is secret, so it needs ms");
    if (!choices === !shape) throw request.mistake("needs either choices or a shape");
    if (!legacy) {
      expectKeys(`The question "${request.name}"`, request.question, KEYS);
      expectNoAsync(request.question);
      if (shape && !request.question.otherwise && request.kind !== "askFirst") {
        throw request.mistake(
          "has a shape, so it needs otherwise: the answer of a seat that is late",
        );
      }
    }
    if (choices && typeof choices !== "function") {
      throw request.mistake("needs its choices as a function: write choices: () => […]");
    }
    for (const seat of request.seats) {
      if (Number.isInteger(seat) && seat >= 0 && seat < seatCount) continue;
      throw request.mistake(`is put to ${JSON.stringify(seat)}, which is not a seat`);
    }
    if (choices) for (const seat of awaited) this.#checkChoices(seat);
  }

  #checkChoices(seat: Seat): void {
    const { request } = this;
    const { choices, count, canPass } = this.bare(seat);
    if (!Array.isArray(choices)) throw request.mistake(`has no array of choices for seat ${seat}`);
    if (choices.length > MAX_CHOICES) {
      throw request.mistake(`has over ${MAX_CHOICES} choices for seat ${seat}: give it a shape`);
    }
    if (count !== undefined && !(Number.isInteger(count) && count >= 0)) {
      throw request.mistake(`has a count of ${JSON.stringify(count)}: give a whole number`);
    }
    // A seat that can only pass is asked all the same: to skip it would tell what it lacks.
    if (canPass || choices.length >= (count ?? 1)) return;
    throw request.mistake(
      choices.length === 0
        ? `has no choices for seat ${seat}: ask only a seat that has some`
        : `asks seat ${seat} to pick ${count} of only ${choices.length} choices`,
    );
  }

  /** Whether the seat can no longer answer, as when its choices went with a player who left. */
  isStuck(seat: Seat): boolean {
    const { choices, count = 1, canPass } = this.bare(seat);
    return choices !== undefined && !canPass && choices.length < count;
  }

  /** The question without its words and its shape, which is all that the rules and bots need. */
  bare(seat: Seat): Question {
    const { name, kind, question } = this.request;
    return this.#look(() => ({
      name,
      choices: question.shape ? undefined : question.choices!(seat),
      count: typeof question.count === "function" ? question.count(seat) : question.count,
      canPass: kind === "askFirst",
    }));
  }

  describe(seat: Seat): Question {
    const { title, label, shape } = this.request.question;
    const { name, choices, count, canPass } = this.bare(seat);
    return {
      name,
      ...(title !== undefined && { title: typeof title === "function" ? title(seat) : title }),
      ...(choices && { choices }),
      ...(choices && label && { labels: choices.map((choice) => String(label(choice, seat))) }),
      ...(choices && count !== undefined && { count }),
      ...(shape && { shape: (this.#jsonShape ??= jsonShapeOf(shape)) }),
      canPass,
    };
  }

  refusal(seat: Seat, move: FlowMove): Refused | undefined {
    const { shape } = this.request.question;
    if (!shape || !("answer" in move)) {
      const message = refusalOf(this.bare(seat), move);
      return message === undefined ? undefined : refused(message);
    }
    const { error } = shape.safeParse(move.answer);
    return error && refused(complaint("answer", error), "badRequest");
  }

  /** Takes a legal move, and keeps nothing of it that the world could change. */
  take(seat: Seat, move: FlowMove): void {
    if ("pass" in move) return void this.#answers.set(seat, PASSED);
    if (!("answer" in move)) return;
    const answer = this.#meaningOf(seat, move.answer);
    this.#answers.set(seat, answer);
    if (this.request.kind === "askFirst") this.#first ??= { seat, answer };
  }

  /** The rules get their own objects back, so that `indexOf` finds them. */
  #meaningOf(seat: Seat, answer: unknown): unknown {
    const { shape, count } = this.request.question;
    if (shape) return shape.parse(throughJson(answer));
    if (count === undefined) {
      if (typeof answer !== "object") return answer;
      return (
        this.bare(seat).choices!.find((choice) => sameData(choice, answer)) ?? throughJson(answer)
      );
    }
    const values = answer as unknown[];
    if (values.every((value) => typeof value !== "object")) return [...values];
    return picked(this.bare(seat).choices!, values) ?? throughJson(values);
  }

  /** What the `yield*` returns. Whoever has not answered takes `otherwise` only now. */
  close(random: Random): unknown {
    const { kind, seats, question } = this.request;
    const answers = this.#answers;
    if (kind === "askFirst") {
      for (const seat of seats) {
        if (this.#first || answers.has(seat)) continue;
        const answer: unknown = question.otherwise?.(seat);
        if (answer !== undefined) this.#first = { seat, answer };
      }
      return this.#first;
    }
    if (kind === "pause") return undefined;
    if (kind === "ask") return this.#answerOf(seats[0], random);
    const all: Record<Seat, unknown> = {};
    for (const seat of seats) all[seat] = this.#answerOf(seat, random);
    return all;
  }

  #answerOf(seat: Seat, random: Random): unknown {
    if (this.#answers.has(seat)) return this.#answers.get(seat);
    const { question } = this.request;
    return question.otherwise ? question.otherwise(seat) : this.#random(seat, random);
  }

  /** Only a match from before 2.0 has a shape with no `otherwise`. */
  #random(seat: Seat, random: Random): unknown {
    const { shape } = this.request.question;
    const answer = this.randomAnswer(seat, random);
    if (!shape) return answer;
    if (answer !== undefined) return shape.parse(answer);
    throw this.request.mistake(`has no answer for seat ${seat}: give it otherwise`);
  }

  /** As a client would send it. A seat that is gone may have too few choices, or none. */
  randomAnswer(seat: Seat, random: Random): unknown {
    const { shape } = this.request.question;
    if (!shape) {
      const { choices = [], count } = this.bare(seat);
      if (count === undefined && choices.length === 0) return undefined;
      return randomPick(choices, count && Math.min(count, choices.length), random);
    }
    const sample = samplerOf(shape);
    for (let tries = 0; tries < TRIES_AT_A_SHAPE; tries++) {
      const answer = sample(random);
      if (shape.safeParse(answer).success) return answer;
    }
    return undefined;
  }
}

function jsonShapeOf(shape: ZodType): Record<string, unknown> {
  const { $schema: _, ...json } = z.toJSONSchema(shape, { io: "input", unrepresentable: "any" });
  return throughJson(json);
}
