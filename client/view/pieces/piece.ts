// What a view says of its elements. All else is read from the page, so any way of drawing will do.
import { canonicalJson } from "../../../rules/data.ts";

export type Drawn = HTMLElement | SVGElement;

/** What pressing a piece does. Give `answer` or `action` or both, or `move`, or `confirm`. */
export interface PieceChoice {
  /** One of the question's choices. In a pick of several, a press picks it or puts it back. */
  answer?: unknown;
  /** The name of the question or action that it is for. Default: whichever question is open. */
  action?: string;
  /** One of `match.moves()`. */
  move?: unknown;
  /** Sends a pick of several that has enough, though it could take more. Without `action`, the one that is begun. */
  confirm?: true;
  /** The id of the piece onto which this one can be dragged, to the same effect. */
  target?: string | number;
}

export interface Piece {
  /** The same id in the next drawing is the same piece, in whatever element and container. */
  id?: string | number;
  /** The id of the piece from which it comes when it first shows, such as a deck. */
  from?: string | number;
  /** It flips when this differs from its last drawing, or from the piece that it comes from. */
  faceDown?: boolean;
  /** A list is for a piece with several places to go: a press lifts it, and one on a target moves it. */
  choice?: PieceChoice | readonly PieceChoice[];
}

/** A piece as it is drawn now. */
export interface Placed extends Piece {
  element: Drawn;
  /** The same from one drawing to the next, also with no id. */
  key: string;
  choices: readonly PieceChoice[];
}

const described = new WeakMap<Element, Piece>();

/** Makes an element a piece, or describes it anew, and returns it. */
export function piece<Made extends Drawn>(element: Made, description: Piece): Made {
  described.set(element, description);
  element.dataset.piece = `${description.id ?? ""}`;
  element.toggleAttribute("data-face-down", description.faceDown === true);
  return element;
}

export function keyOfId(id: string | number): string {
  return `#${id}`;
}

/** In the document's order, so a piece comes before those that lie on it. */
export function piecesIn(root: Element): Placed[] {
  const counts = new Map<string, number>();
  return Array.from(root.querySelectorAll<Drawn>("[data-piece]"), (element) => {
    const description = described.get(element) ?? {};
    const { id, choice = [] } = description;
    const name = id === undefined ? canonicalJson(choice) : keyOfId(id);
    const earlier = counts.get(name) ?? 0;
    if (earlier > 0 && id !== undefined) {
      throw new TypeError(`Two pieces have the id ${JSON.stringify(id)}: give each its own.`);
    }
    counts.set(name, earlier + 1);
    const key = id === undefined ? `${name} ${earlier}` : name;
    return { ...description, element, key, choices: [choice].flat() };
  });
}
