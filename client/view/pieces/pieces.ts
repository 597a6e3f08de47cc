import type { Rules } from "../../../rules/contract.ts";
import type { ShownMatch } from "../match.ts";
import { createChooser, type Offer } from "./chooser.ts";
import { createGlides } from "./glides.ts";
import { handleKeys, handlePointer } from "./handling.ts";
import { adoptStyles, isActive, mark, type Marked } from "./marks.ts";
import { keyOfId, piecesIn } from "./piece.ts";

export interface Pieces {
  /** Calls `draw`, and moves each piece from where it was. Resolves once all have landed. */
  glide(draw: () => void): Promise<void>;
  /** @internal The halves of `glide`, for a renderer that draws by itself between them. */
  measure(): () => Promise<void>;
  destroy(): void;
}

/** Brings to life the pieces within `root`. `onRefusal` is told why a move was refused. */
export function createPieces<R extends Rules>(
  root: HTMLElement,
  match: ShownMatch<R>,
  onRefusal: (refusal: string) => void,
): Pieces {
  const ended = new AbortController();
  const { signal } = ended;
  const glides = createGlides(root);
  const offersNow = createChooser(match as ShownMatch);
  let pieces: Marked[] = [];
  let liftedKey: string | undefined;
  /** The piece that a player at the keyboard is on. */
  let focusedKey: string | undefined;

  function refresh(): void {
    if (signal.aborted) return;
    const offerOf = offersNow();
    const offered = piecesIn(root).map((placed) => ({
      ...placed,
      offers: placed.choices.flatMap((choice) => offerOf(choice, placed.key) ?? []),
    }));
    const targets = (offered.find(({ key }) => key === liftedKey)?.offers ?? []).flatMap(
      ({ choice: { target } }) => (target === undefined ? [] : keyOfId(target)),
    );
    if (targets.length === 0) liftedKey = undefined;
    pieces = offered.map((each) => ({
      ...each,
      isLifted: each.key === liftedKey,
      isTarget: targets.includes(each.key),
    }));
    pieces.forEach(mark);
    // A drawing that replaces or moves an element takes the focus from it.
    if (focusedKey === undefined || document.activeElement !== document.body) return;
    const active = pieces.filter(isActive);
    const heir = active.find(({ key }) => key === focusedKey) ?? active.at(0);
    heir?.element.focus({ preventScroll: true });
  }

  function lift(key?: string): void {
    liftedKey = key;
    refresh();
  }

  async function take(offer: Offer): Promise<void> {
    const answered = offer.take();
    lift();
    const refusal = await answered;
    refresh();
    if (refusal !== undefined) onRefusal(refusal);
  }

  function measure(): () => Promise<void> {
    const play = glides.measure();
    return () => {
      refresh();
      play();
      return glides.settled();
    };
  }

  function onFocus({ target }: FocusEvent): void {
    const focused = pieces.find(({ element }) => element === target);
    focusedKey = focused?.element.matches(":focus-visible") ? focused.key : undefined;
  }

  adoptStyles();
  const handled = { root, glides, signal, pieces: () => pieces, lift, take };
  handlePointer(handled);
  handleKeys(handled);
  addEventListener("focusin", onFocus, { signal });
  addEventListener("pointerdown", () => (focusedKey = undefined), { signal });
  const drawings = new MutationObserver(refresh);
  drawings.observe(root, { subtree: true, childList: true, attributeFilter: ["data-piece"] });
  const stop = match.onChange(refresh);
  refresh();

  return {
    glide(draw) {
      const play = measure();
      draw();
      return play();
    },
    measure,
    destroy() {
      ended.abort();
      drawings.disconnect();
      stop();
    },
  };
}
