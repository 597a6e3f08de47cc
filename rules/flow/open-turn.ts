import type { Seat, View } from "../contract.ts";
import { expectKeys, expectNoAsync } from "../mistakes.ts";
import type { Random } from "../random.ts";
import { REFUSALS, refused, type Refused } from "../text/refusals.ts";
import { MAX_WAIT_MS } from "../waits/clock.ts";
import type { ActionRules } from "./actions.ts";
import { OpenQuestion, QUESTION_KEYS, type Look, type Open } from "./open-question.ts";
import { randomMoveFor, someMovesFor, type Action, type FlowMove } from "./question.ts";
import { Request } from "./request.ts";

/** For each seat in one turn. It can always end the turn. */
const MAX_ACTIONS = 300;
const KEYS = [...QUESTION_KEYS, "when", "by", "do", "ends"];

/** An action that is to be carried out. */
export interface Taken {
  name: string;
  rules: ActionRules;
  answer: unknown;
  seat: Seat;
}

/** A turn of many actions. It is open between them, and each is answered like a question. */
export class OpenTurn implements Open {
  readonly request: Request;
  readonly seat: Seat;
  /** Of its own clock, as of the start of the present wait. */
  msLeft: number | undefined;

  readonly #actions: Map<string, { rules: ActionRules; question: OpenQuestion }>;
  readonly #look: Look;
  readonly #canAnswer: (seat: Seat) => boolean;
  readonly #counts = new Map<Seat, number>();
  #taken: Taken | undefined;
  #isChecked = false;

  constructor(
    request: Request,
    actions: Record<string, ActionRules>,
    look: Look,
    canAnswer: (seat: Seat) => boolean,
  ) {
    this.request = request;
    [this.seat] = request.seats;
    this.msLeft = request.question.ms;
    this.#look = look;
    this.#canAnswer = canAnswer;
    this.#actions = new Map(
      Object.entries(actions).map(([name, rules]) => {
        const question = new OpenQuestion(new Request("action", [], name, rules), look);
        return [name, { rules, question }];
      }),
    );
  }

  /** Of all its actions, open or not. */
  get names(): string[] {
    return [...this.#actions.keys()];
  }

  get isDecided(): boolean {
    return this.#taken !== undefined;
  }

  /** Whether the action that has just been taken is its last. */
  get isEnding(): boolean {
    return this.#taken?.rules.ends === true;
  }

  check(seatCount: number, awaited: readonly Seat[]): void {
    if (!this.#isChecked) this.#checkOnce(seatCount);
    if (awaited.length > 0 && this.isStuck())
      throw this.request.mistake("has no action that any seat can take");
  }

  #checkOnce(seatCount: number): void {
    const { request, seat, msLeft } = this;
    this.#isChecked = true;
    expectKeys("The settings of match.turn()", request.question, ["ms"]);
    request.expectSeats([seat], seatCount);
    if (msLeft !== undefined && !(msLeft >= 0 && msLeft <= MAX_WAIT_MS)) {
      throw request.mistake(`lasts ${msLeft} ms: give 0 to ${MAX_WAIT_MS}`);
    }
    if (msLeft === undefined && ![...this.#actions.values()].some(({ rules }) => rules.ends)) {
      throw request.mistake("cannot end: give it an action with ends: true");
    }
    for (const [name, { rules, question }] of this.#actions) {
      expectKeys(`The action "${name}"`, rules, KEYS);
      expectNoAsync(rules);
      question.request.expectSeats(rules.by ?? [], seatCount);
      const { choices, shape, otherwise, count } = rules;
      if (choices && (shape || typeof choices !== "function")) {
        throw question.request.mistake("needs either choices: () => […] or a shape");
      }
      if (count !== undefined && !choices)
        throw question.request.mistake("has a count, but no choices");
      if (shape && rules.ends && !otherwise) {
        throw question.request.mistake(
          "may be taken when time is up, so its shape needs otherwise",
        );
      }
    }
  }

  /** Its own seat may be waiting for another's action. */
  isStuck(): boolean {
    if (this.msLeft !== undefined || this.#openTo(this.seat).length > 0) return false;
    const others = new Set([...this.#actions.values()].flatMap(({ rules }) => rules.by ?? []));
    return [...others].every((seat) => this.#openTo(seat).length === 0);
  }

  shown(seat: Seat): Pick<View, "actions"> {
    const actions = this.#openTo(seat).map((name): Action => {
      const { rules, question } = this.#actions.get(name)!;
      return { ...question.describe(seat), ...(rules.ends && { ends: true }) };
    });
    return actions.length > 0 ? { actions } : {};
  }

  someMoves(seat: Seat, random: Random, most: number): FlowMove[] {
    return this.#openTo(seat).flatMap((action): FlowMove[] => {
      const { rules, question } = this.#actions.get(action)!;
      if (!rules.choices) return rules.shape ? [] : [{ action }];
      return someMovesFor(question.listed(seat), random, most).flatMap((move) =>
        "answer" in move ? { action, answer: move.answer } : [],
      );
    });
  }

  /** Each action is as likely as any other, however many choices it has. */
  randomMove(seat: Seat, random: Random): FlowMove | undefined {
    const names = this.#openTo(seat).filter((name) => !this.#actions.get(name)!.rules.shape);
    if (names.length === 0) return undefined;
    const action = random.pick(names);
    const { rules, question } = this.#actions.get(action)!;
    if (!rules.choices) return { action };
    const move = randomMoveFor(question.listed(seat), random);
    return move && "answer" in move ? { action, answer: move.answer } : undefined;
  }

  anyMove(seat: Seat, random: Random, like?: FlowMove): FlowMove | undefined {
    const names = like && "action" in like ? [like.action] : this.#openTo(seat);
    if (names.length === 0) return undefined;
    const action = random.pick(names);
    const { rules, question } = this.#actions.get(action)!;
    if (!rules.choices && !rules.shape) return { action };
    const move = question.anyMove(seat, random);
    return move && "answer" in move ? { action, answer: move.answer } : undefined;
  }

  isUndoable(move: FlowMove): boolean {
    return "action" in move && this.#actions.get(move.action)?.rules.undoable === true;
  }

  refusal(seat: Seat, move: FlowMove): Refused | undefined {
    const isOwn = seat === this.seat;
    if (!("action" in move)) {
      return isOwn ? refused("Take an action: send { action, answer }.") : REFUSALS.notYourTurn;
    }
    const action = this.#actions.get(move.action);
    if (!action || !this.#isOpen(action.rules, action.question, seat)) {
      if (this.#counts.get(seat) === MAX_ACTIONS) return TOO_MANY;
      return isOwn || this.#openTo(seat).length > 0 ? NOT_OPEN : REFUSALS.notYourTurn;
    }
    const { choices, shape } = action.rules;
    if (choices ?? shape) return action.question.refusal(seat, { answer: move.answer });
    if (move.answer !== undefined) return refused("That action takes no answer.", "badRequest");
    return action.question.objection(seat, undefined);
  }

  take(seat: Seat, move: FlowMove): void {
    if (!("action" in move)) return;
    const { rules, question } = this.#actions.get(move.action)!;
    const isButton = !rules.choices && !rules.shape;
    const answer = isButton ? undefined : question.meaningOf(seat, move.answer);
    this.#taken = { name: move.action, rules, answer, seat };
    this.#counts.set(seat, (this.#counts.get(seat) ?? 0) + 1);
  }

  /** The action that was taken. With none, time is up, and it is the first that would end the turn. */
  close(random: Random): Taken | undefined {
    const { seat } = this;
    const taken = this.#taken;
    this.#taken = undefined;
    if (taken) return taken;
    this.msLeft &&= 0;
    for (const [name, { rules, question }] of this.#actions) {
      if (!rules.ends || !this.#isOffered(rules, question, seat)) continue;
      const isButton = !rules.choices && !rules.shape;
      return { name, rules, answer: isButton ? undefined : question.answerOf(seat, random), seat };
    }
    return undefined;
  }

  /** The names of the actions that the seat can take now. */
  #openTo(seat: Seat): string[] {
    const names: string[] = [];
    for (const [name, { rules, question }] of this.#actions) {
      if (this.#isOpen(rules, question, seat) && !this.#isRefusedButton(rules, question, seat)) {
        names.push(name);
      }
    }
    return names;
  }

  #isRefusedButton({ choices, shape }: ActionRules, question: OpenQuestion, seat: Seat): boolean {
    return !choices && !shape && question.objection(seat, undefined) !== undefined;
  }

  #isOpen(rules: ActionRules, question: OpenQuestion, seat: Seat): boolean {
    const hasAny = rules.ends === true || (this.#counts.get(seat) ?? 0) < MAX_ACTIONS;
    return hasAny && this.#canAnswer(seat) && this.#isOffered(rules, question, seat);
  }

  #isOffered({ by, when, choices }: ActionRules, question: OpenQuestion, seat: Seat): boolean {
    if (by ? !by.includes(seat) : seat !== this.seat) return false;
    if (when && !this.#look(() => when(seat))) return false;
    return !choices || question.hasAnswer(seat);
  }
}

const NOT_OPEN = refused("That action is not open to you now.");
const TOO_MANY = refused(`A seat has at most ${MAX_ACTIONS} actions in one turn.`, "tooManyMoves");
