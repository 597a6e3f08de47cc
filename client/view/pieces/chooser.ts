// Which choices are legal, what is picked, and the move that follows. It knows no element.
import { canonicalJson } from "../../../rules/data.ts";
import { countOf, followAskings, type Asking } from "../asking.ts";
import type { ShownMatch } from "../match.ts";
import type { PieceChoice } from "./piece.ts";

/** A legal choice. */
export interface Offer {
  choice: PieceChoice;
  /** Undefined unless it is one of a pick of several. */
  isPicked?: boolean;
  /** Resolves to the refusal, if it made a move and that was refused. */
  take(): Promise<string | undefined>;
}

/** `key` tells apart two pieces that stand for equal choices. */
export type OfferOf = (choice: PieceChoice, key: string) => Offer | undefined;

/** Returns the function that looks at the match as it is now. */
export function createChooser(match: ShownMatch): () => OfferOf {
  const askingsNow = followAskings(match);
  /** The answers that are picked, by asking and then by piece. */
  let picks = new Map<string, Map<string, unknown>>();
  let isSending = false;

  async function send(move: unknown, picked?: Map<string, unknown>): Promise<string | undefined> {
    if (isSending) return undefined;
    isSending = true;
    try {
      return await match.move(move as never);
    } finally {
      isSending = false;
      picked?.clear();
    }
  }

  function offersOf({ question, key: askingKey, moveFor }: Asking): OfferOf {
    const listed = new Set(question.choices?.map(canonicalJson));
    const count = countOf(question);
    const picked = picks.get(askingKey)!;
    const confirm: Offer["take"] = () => send(moveFor([...picked.values()]), picked);
    return (choice, key) => {
      const { answer } = choice;
      if (choice.confirm) {
        return count && picked.size >= count.least ? { choice, take: confirm } : undefined;
      }
      const isButton = !question.choices && !question.shape;
      if (answer === undefined ? !isButton : !listed.has(canonicalJson(answer))) return undefined;
      if (!count) return { choice, take: () => send(moveFor(answer)) };
      const take: Offer["take"] = async () => {
        if (isSending || picked.delete(key)) return undefined;
        return picked.set(key, answer).size < count.most ? undefined : confirm();
      };
      return { choice, isPicked: picked.has(key), take };
    };
  }

  return () => {
    const askings = match.live ? askingsNow() : [];
    picks = new Map(askings.map(({ key }) => [key, picks.get(key) ?? new Map()]));
    const open = askings.map((asking) => ({ ...asking, offerOf: offersOf(asking) }));
    let moves: Set<string> | undefined;
    return (choice, key) => {
      const { move, action } = choice;
      if (move !== undefined) {
        moves ??= new Set(match.moves().map(canonicalJson));
        return moves.has(canonicalJson(move)) ? { choice, take: () => send(move) } : undefined;
      }
      const asking = open.find(({ question, isAction, key: askingKey }) => {
        if (action !== undefined) return question.name === action;
        return !isAction || (choice.confirm && picks.get(askingKey)!.size > 0);
      });
      return asking?.offerOf(choice, key);
    };
  };
}
