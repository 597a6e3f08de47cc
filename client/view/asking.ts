// What a seat is being asked, for the generic view and for pieces alike.
import type { Question } from "../../rules/flow/question.ts";
import type { ShownMatch } from "./match.ts";

/** One asking of a question. */
export interface Asking {
  /** Another once the question has changed or is asked again. A draft lasts as long as this. */
  key: string;
  question: Question;
  /** It is one of a turn's actions, and not the question that is open. */
  isAction?: boolean;
  moveFor(answer: unknown): unknown;
}

function askingsOf({ question, actions, wait }: ShownMatch): Asking[] {
  const askings = actions.map((action): Asking => ({
    key: JSON.stringify([wait, action]),
    question: action,
    isAction: true,
    moveFor: (answer) => ({ action: action.name, answer }),
  }));
  if (!question) return askings;
  const key = JSON.stringify([wait, question]);
  return [{ key, question, moveFor: (answer) => ({ answer }) }, ...askings];
}

export function isReconnecting(match: ShownMatch): boolean {
  return "link" in match && match.link === "reconnecting";
}

/**
 * Returns the function that gives what is asked now. That stands through a reconnection: an answer
 * then waits for the link, and counts only for the asking that it was meant for.
 */
export function followAskings(match: ShownMatch): () => Asking[] {
  let askings: Asking[] = [];
  return () => (isReconnecting(match) ? askings : (askings = askingsOf(match)));
}

/** How many choices a pick of several takes. Undefined where the answer is one choice. */
export function countOf({ count }: Question): { least: number; most: number } | undefined {
  if (count === undefined) return undefined;
  const [least, most = least] = [count].flat();
  return { least, most };
}
