// `scramble` redraws the world. These are the secrets of a round that it cannot reach: sealed
// answers, and answers and draws that so far live only in the generator's variables.
import type { Seat } from "../contract.ts";
import { sameData } from "../data.ts";
import { stringify } from "../pack.ts";
import type { Random } from "../random.ts";
import type { MatchState } from "../state.ts";
import type { FlowDefinition } from "./contract.ts";
import type { FlowRecord, Input } from "./record.ts";
import { replayRound, type Variation } from "./replay.ts";
import type { Execution } from "./execution.ts";

/** Of a long round's answers and draws, so many at each end are examined. Each costs a replay. */
const EXAMINED_AT_EACH_END = 64;
const TRIES_AT_ANOTHER_ANSWER = 8;

/** The record without other seats' answers to the open question, and whose those were. */
export function withoutSealed(record: FlowRecord, seat: Seat): [FlowRecord, Seat[]] {
  const opened = record.inputs.findLastIndex(({ type }) => type === "next");
  const sealed: Seat[] = [];
  const inputs = record.inputs.filter((input, index) => {
    const isSealed = index > opened && isAnswerOfOther(input, seat);
    if (isSealed) sealed.push(input.seat);
    return !isSealed;
  });
  return [{ ...record, inputs }, sealed];
}

function isAnswerOfOther(input: Input, seat: Seat): input is Input & { type: "move" } {
  return input.type === "move" && input.seat !== seat && "answer" in input.move;
}

/** Gives another round which the seat could not tell from this one. */
export type Redraw = () => FlowRecord;

/**
 * Finds the answers and draws with which, given another value, the world and all that the seat was
 * told stay the same. It pauses after each replay of the round, so that others can have the thread.
 */
export function* findUnseen(
  rules: FlowDefinition,
  state: MatchState,
  seat: Seat,
  random: Random,
): Generator<void, Redraw> {
  let [record] = withoutSealed(state.flow!, seat);
  const story: string[] = [];
  follow({}, (moment) => void story.push(moment));

  function follow(variation: Variation, see: (moment: string) => void): Execution {
    const heard: unknown[] = [];
    return replayRound(rules, state, record, {
      ...variation,
      emit: (event, to = seat) => void (to === seat && heard.push(event)),
      show: (label, world) => void heard.push(label, stringify(rules, world, state.legacy)),
      waiting({ world, table, open, record: { log } }) {
        const { name, seats } = open!.request;
        const question = open!.shown(seat, seats.includes(seat));
        see(
          JSON.stringify([
            stringify(rules, world, state.legacy),
            table,
            log.at(-1),
            log.at(-2),
            name,
            seats,
            question,
            heard,
          ]),
        );
        heard.length = 0;
      },
    });
  }

  /** Undefined if the seat could tell, or if the round cannot go that way at all. */
  function alike(variation: Variation): FlowRecord | undefined {
    let wait = 0;
    try {
      return follow(variation, (moment) => {
        if (moment !== story[wait++]) throw DIFFERS;
      }).record;
    } catch {
      return undefined;
    }
  }

  function withAnswer(input: Input, execution: Execution, unlike?: unknown): Input {
    if (input.type !== "move") return input;
    for (let tries = 0; tries < TRIES_AT_ANOTHER_ANSWER; tries++) {
      const move = execution.open!.anyMove(input.seat, random, input.move);
      if (move && !sameData(move, unlike)) return { ...input, move };
    }
    throw DIFFERS;
  }

  const answers = ends(record.inputs.flatMap((each, i) => (isAnswerOfOther(each, seat) ? i : [])));
  function* unseen(all: number[], vary: (at: number) => Variation): Generator<void, number[]> {
    const found: number[] = [];
    for (const at of all) {
      yield;
      if (alike(vary(at))) found.push(at);
    }
    return found;
  }
  const unseenAnswers = yield* unseen(answers, (at) => ({
    input: (index, input, execution) =>
      index === at ? withAnswer(input, execution, (input as { move: unknown }).move) : input,
  }));
  const unseenDraws = yield* unseen(ends([...record.draws.keys()]), (at) => ({
    draw: (index, value, below) =>
      index !== at ? value : below === undefined ? (value + 0.5) % 1 : (value + 1) % below,
  }));
  if (unseenAnswers.length + unseenDraws.length === 0) return () => record;

  function redrawn(inputs: number[], draws: number[]): FlowRecord | undefined {
    return alike({
      input: (index, input, execution) =>
        inputs.includes(index) ? withAnswer(input, execution) : input,
      draw: (index, value, below) =>
        !draws.includes(index) ? value : below === undefined ? random.float() : random.int(below),
    });
  }

  // What is unseen alone may show together with the rest. Fewer are then redrawn, on top of the last.
  return () => {
    for (let share = 1; share >= 1 / 8; share /= 2) {
      const some = (all: number[]): number[] => all.filter(() => random.float() < share);
      const other = redrawn(some(unseenAnswers), some(unseenDraws));
      if (other) return (record = other);
    }
    return record;
  };
}

const DIFFERS = new Error("The seat could tell the difference.");

function ends(items: number[]): number[] {
  return items.filter((_, i) => Math.min(i, items.length - 1 - i) < EXAMINED_AT_EACH_END);
}
