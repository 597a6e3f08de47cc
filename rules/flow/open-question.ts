import { z, type ZodType } from "zod";
import { MAX_WAIT_MS } from "../waits/clock.ts";
import type { Seat, View } from "../contract.ts";
import { sameData, throughJson } from "../data.ts";
import { expectKeys, expectNoAsync } from "../mistakes.ts";
import type { Random } from "../random.ts";
import { complaint } from "../text/complaint.ts";
import { REFUSALS, refused, type Refused } from "../text/refusals.ts";
import { samplerOf } from "../samples.ts";
import {
  answersTo,
  picked,
  randomMoveFor,
  randomPick,
  rangeOf,
  refusalOf,
  someMovesFor,
} from "./question.ts";
import type { FlowMove, Question } from "./question.ts";
import type { Request } from "./request.ts";

const MAX_CHOICES = 10_000;
/** A random value of a shape may fail its refinements. */
const TRIES_AT_A_SHAPE = 100;
/** Of the lists that `refuse` allows, so many are shown. */
const MAX_SHOWN_PICKS = 64;
/** Where an answer must be found and it allows none of those that are listed, so many are tried. */
const MAX_SEARCHED_PICKS = 20_000;
export const QUESTION_KEYS =
  "choices count shape title label refuse otherwise undoable samples".split(" ");
const KEYS = [...QUESTION_KEYS, "ms", "secret"];
const PASSED = Symbol();

/** Runs those of the game's functions that must move no generator. */
export type Look = <Value>(run: () => Value) => Value;

/** What a round stands at. */
export interface Open {
  readonly request: Request;
  /** Whether the other seats need not answer. */
  readonly isDecided: boolean;
  /** Throws a sentence if the rules asked what cannot be asked. */
  check(seatCount: number, awaited: readonly Seat[], legacy: boolean): void;
  /** Whether the seat can no longer answer, as when its choices went with a player who left. */
  isStuck(seat: Seat): boolean;
  shown(seat: Seat, isAwaited: boolean): Pick<View, "question" | "actions">;
  /** For a bot to weigh: all that are listed, or `most` random ones if a pick of several has more. */
  someMoves(seat: Seat, random: Random, most: number): FlowMove[];
  randomMove(seat: Seat, random: Random): FlowMove | undefined;
  /** Any move with an answer, a free one too. With `like`, it takes the same action. */
  anyMove(seat: Seat, random: Random, like?: FlowMove): FlowMove | undefined;
  isUndoable(move: FlowMove): boolean;
  refusal(seat: Seat, move: FlowMove, isAwaited: boolean): Refused | undefined;
  /** Takes a legal move, and keeps nothing of it that the world could change. */
  take(seat: Seat, move: FlowMove): void;
  /** What the `yield*` returns. Whoever has not answered takes `otherwise` only now. */
  close(random: Random): unknown;
}

/** A question or a pause, and the answers that it has so far. */
export class OpenQuestion implements Open {
  readonly request: Request;
  readonly #look: Look;
  readonly #answers = new Map<Seat, unknown>();
  #first: { seat: Seat; answer: unknown } | undefined;

  constructor(request: Request, look: Look) {
    this.request = request;
    this.#look = look;
  }

  get isDecided(): boolean {
    return this.#first !== undefined;
  }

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
    request.expectSeats(request.seats, seatCount);
    if (choices) for (const seat of awaited) this.#checkChoices(seat);
  }

  #checkChoices(seat: Seat): void {
    // A seat that can only pass is asked all the same: to skip it would tell what it lacks.
    if (this.hasAnswer(seat) || this.request.kind === "askFirst") return;
    const question = this.bare(seat);
    const { length } = question.choices!;
    throw this.request.mistake(
      length === 0
        ? `has no choices for seat ${seat}: ask only a seat that has some`
        : `asks seat ${seat} to pick ${rangeOf(question)[0]} of only ${length} choices`,
    );
  }

  /** Whether the seat has choices enough. Throws if they, or their count, make no sense. */
  hasAnswer(seat: Seat): boolean {
    const { request } = this;
    const question = this.bare(seat);
    const { choices, count = 1 } = question;
    if (!Array.isArray(choices)) throw request.mistake(`has no array of choices for seat ${seat}`);
    if (choices.length > MAX_CHOICES) {
      throw request.mistake(`has over ${MAX_CHOICES} choices for seat ${seat}: give it a shape`);
    }
    const [least, most] = typeof count === "object" ? count : [count, count];
    if (!(Number.isInteger(least) && least >= 0 && most >= least && Math.floor(most) === most)) {
      const advice = "give a whole number, or [least, most]";
      throw request.mistake(`has a count of ${JSON.stringify(count)}: ${advice}`);
    }
    return choices.length >= least;
  }

  isStuck(seat: Seat): boolean {
    const { kind, question } = this.request;
    return question.choices !== undefined && kind !== "askFirst" && !this.hasAnswer(seat);
  }

  /** The question without its words and its shape. A single choice that `refuse` forbids is left out. */
  bare(seat: Seat, isSifted = true): Question {
    const { name, kind, question } = this.request;
    return this.#look(() => {
      const count = typeof question.count === "function" ? question.count(seat) : question.count;
      let choices = question.shape ? undefined : question.choices?.(seat);
      if (question.refuse && count === undefined && isSifted) {
        choices = choices?.filter((choice) => !this.objection(seat, choice));
      }
      return { name, choices, count, canPass: kind === "askFirst" };
    });
  }

  /** The same, with all that it takes to list its moves. `limit` is how many picks are tried. */
  listed(seat: Seat, limit?: number): Question {
    const question = this.bare(seat);
    if (!this.request.question.refuse || question.count === undefined) return question;
    const allowed = answersTo(question, limit).filter((pick) => !this.objection(seat, pick));
    const stride = Math.ceil(allowed.length / MAX_SHOWN_PICKS);
    return { ...question, picks: allowed.filter((_, i) => i % stride === 0) as unknown[][] };
  }

  #searched(seat: Seat): Question {
    const question = this.listed(seat);
    return question.picks?.length === 0 ? this.listed(seat, MAX_SEARCHED_PICKS) : question;
  }

  describe(seat: Seat): Question {
    const { title, label, shape } = this.request.question;
    const question = this.listed(seat);
    const { name, choices, count, picks, canPass } = question;
    return this.#look(() => ({
      name,
      ...(title !== undefined && { title: typeof title === "function" ? title(seat) : title }),
      ...(choices && { choices }),
      ...(choices && label && { labels: choices.map((choice) => String(label(choice, seat))) }),
      ...(choices &&
        count !== undefined && { count: typeof count === "number" ? count : rangeOf(question) }),
      ...(picks && { picks }),
      ...(shape && { shape: jsonShapeOf(shape) }),
      canPass,
    }));
  }

  shown(seat: Seat, isAwaited: boolean): Pick<View, "question"> {
    return isAwaited ? { question: this.describe(seat) } : {};
  }

  someMoves(seat: Seat, random: Random, most: number): FlowMove[] {
    return someMovesFor(this.listed(seat), random, most);
  }

  randomMove(seat: Seat, random: Random): FlowMove | undefined {
    return randomMoveFor(this.listed(seat), random);
  }

  anyMove(seat: Seat, random: Random): FlowMove | undefined {
    const samples = this.request.question.samples?.(seat) ?? [];
    const isSample = samples.length > 0 && random.int(2) === 0;
    const answer = isSample ? random.pick(samples) : this.#randomAnswer(seat, random);
    return answer === undefined ? undefined : { answer };
  }

  isUndoable(): boolean {
    return this.request.question.undoable === true;
  }

  refusal(seat: Seat, move: FlowMove, isAwaited = true): Refused | undefined {
    if (!isAwaited) return REFUSALS.notYourTurn;
    const { shape, refuse, otherwise } = this.request.question;
    if (!shape || !("answer" in move) || "action" in move) {
      // With neither an `otherwise` nor a pick to be found, to leave it to the rules would abort the match.
      const isLeft = "otherwise" in move && (otherwise ?? this.#searched(seat).picks?.length);
      const message = refusalOf(isLeft ? this.listed(seat) : this.bare(seat, false), move);
      if (message !== undefined) return refused(message);
    } else {
      const { error } = shape.safeParse(move.answer);
      if (error) return refused(complaint("answer", error), "badRequest");
    }
    return refuse && "answer" in move
      ? this.objection(seat, this.meaningOf(seat, move.answer))
      : undefined;
  }

  /** What the rules' own `refuse` has against an answer. */
  objection(seat: Seat, answer: unknown): Refused | undefined {
    const { question } = this.request;
    const message = question.refuse && this.#look(() => question.refuse!(answer as never, seat));
    return typeof message === "string" ? refused(message) : undefined;
  }

  take(seat: Seat, move: FlowMove): void {
    if ("pass" in move) return void this.#answers.set(seat, PASSED);
    if (!("answer" in move)) return;
    const answer = this.meaningOf(seat, move.answer);
    this.#answers.set(seat, answer);
    if (this.request.kind === "askFirst") this.#first ??= { seat, answer };
  }

  /** The rules get their own objects back, so that `indexOf` finds them. */
  meaningOf(seat: Seat, answer: unknown): unknown {
    const { shape, count } = this.request.question;
    if (shape) return shape.parse(throughJson(answer));
    if (count === undefined) {
      if (typeof answer !== "object") return answer;
      return (
        this.bare(seat, false).choices!.find((choice) => sameData(choice, answer)) ??
        throughJson(answer)
      );
    }
    const values = answer as unknown[];
    if (values.every((value) => typeof value !== "object")) return [...values];
    return picked(this.bare(seat).choices!, values) ?? throughJson(values);
  }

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
    if (kind === "ask") return this.answerOf(seats[0], random);
    const all: Record<Seat, unknown> = {};
    for (const seat of seats) all[seat] = this.answerOf(seat, random);
    return all;
  }

  answerOf(seat: Seat, random: Random): unknown {
    if (this.#answers.has(seat)) return this.#answers.get(seat);
    const { question } = this.request;
    return question.otherwise ? question.otherwise(seat) : this.#random(seat, random);
  }

  /** Only a match from before 2.0 has a shape with no `otherwise`. */
  #random(seat: Seat, random: Random): unknown {
    const { shape, refuse } = this.request.question;
    const answer = this.#randomAnswer(seat, random);
    if (answer !== undefined) return shape ? shape.parse(answer) : answer;
    if (!shape && (!refuse || this.isStuck(seat))) return undefined;
    throw this.request.mistake(`has no answer for seat ${seat}: give it otherwise`);
  }

  /** As a client would send it. A seat that is gone may have too few choices, or none. */
  #randomAnswer(seat: Seat, random: Random): unknown {
    const { shape } = this.request.question;
    if (!shape) {
      const question = this.#searched(seat);
      const { choices, count, picks } = question;
      const isEmpty = picks ? picks.length === 0 : count === undefined && !choices?.length;
      return isEmpty ? undefined : randomPick(question, random);
    }
    const sample = samplerOf(shape);
    for (let tries = 0; tries < TRIES_AT_A_SHAPE; tries++) {
      const answer = sample(random);
      const { success, data } = shape.safeParse(answer);
      if (success && !this.objection(seat, data)) return answer;
    }
    return undefined;
  }
}

const jsonShapes = new WeakMap<ZodType, Record<string, unknown>>();

function jsonShapeOf(shape: ZodType): Record<string, unknown> {
  if (!jsonShapes.has(shape)) {
    const { $schema: _, ...json } = z.toJSONSchema(shape, { io: "input", unrepresentable: "any" });
    jsonShapes.set(shape, throughJson(json));
  }
  return jsonShapes.get(shape)!;
}
