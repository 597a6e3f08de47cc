// Taps, drags and keys. They are heard at the root, so a drawing may replace any element meanwhile.
import type { Offer } from "./chooser.ts";
import type { Glides, Point } from "./glides.ts";
import { isActive, isDraggable, type Marked } from "./marks.ts";
import { keyOfId } from "./piece.ts";

/** A pointer that moves less than this has tapped. */
const DRAG_PX = 8;
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export interface Handled {
  root: HTMLElement;
  glides: Glides;
  signal: AbortSignal;
  /** The pieces as they were last marked. */
  pieces(): Marked[];
  /** Shows where this piece can go. With none, whichever was lifted is put back. */
  lift(key?: string): void;
  take(offer: Offer): Promise<void>;
}

interface Grip {
  gripped: Marked;
  pointerId: number;
  /** Where the pointer and the piece's middle were at first. */
  start: Point;
  middle: Point;
}

/** The innermost of these pieces that holds the node. */
function pieceAt(pieces: Marked[], node: EventTarget | null): Marked | undefined {
  return pieces.findLast(({ element }) => element.contains(node as Node));
}

function offerFor(lifted: Marked | undefined, target: Marked | undefined): Offer | undefined {
  return lifted?.offers.find(
    ({ choice }) => choice.target !== undefined && keyOfId(choice.target) === target?.key,
  );
}

/** Every press becomes a click, so that a view's own listener hears it too. */
function click({ element }: Marked): void {
  element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

function press({ pieces, lift, take }: Handled, node: EventTarget | null): void {
  const pressed = pieceAt(pieces().filter(isActive), node);
  const lifted = pieces().find(({ isLifted }) => isLifted);
  if (!pressed || pressed === lifted) return lift();
  const isList = Array.isArray(pressed.choice);
  const offer =
    offerFor(lifted, pressed) ??
    pressed.offers.find(({ choice }) => !isList || choice.target === undefined);
  if (offer) void take(offer);
  else lift(pressed.key);
}

export function handleKeys(handled: Handled): void {
  const { root, signal, pieces, lift } = handled;
  function onKey(event: KeyboardEvent): void {
    const focused = pieces().find(({ element }) => element === event.target);
    if (!focused || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") {
      pieces()
        .find(({ isLifted }) => isLifted)
        ?.element.focus();
      lift();
    } else if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      if (!event.repeat) click(focused);
      pieces()
        .find(({ isTarget }) => isTarget)
        ?.element.focus();
    } else if (Object.hasOwn(ARROWS, event.key)) {
      const isMoving = pieces().some(({ isLifted }) => isLifted);
      const stops = pieces().filter(
        (each) => each === focused || (isMoving ? each.isTarget : isActive(each)),
      );
      if (stops.length === 1) return;
      event.preventDefault();
      stops.at((stops.indexOf(focused) + ARROWS[event.key]) % stops.length)!.element.focus();
    }
  }
  root.addEventListener("keydown", onKey, { signal });
}

export function handlePointer(handled: Handled): void {
  const { root, signal, glides, pieces, lift, take } = handled;
  let grip: Grip | undefined;
  let hasDragged = false;
  /** The pointer has done its work, and the click that may follow is no second press. */
  let isSpent = false;

  function onDown({ target, button, isPrimary, pointerId, x, y }: PointerEvent): void {
    if (button !== 0 || !isPrimary) return;
    hasDragged = isSpent = false;
    const gripped = pieceAt(pieces().filter(isActive), target);
    if (!gripped) return;
    const { left, top, width, height } = gripped.element.getBoundingClientRect();
    const middle = { x: left + width / 2, y: top + height / 2 };
    grip = { gripped, pointerId, start: { x, y }, middle };
  }

  function onMove({ pointerId, x, y }: PointerEvent): void {
    if (grip?.pointerId !== pointerId || !isDraggable(grip.gripped)) return;
    const {
      gripped: { key },
      start,
      middle,
    } = grip;
    if (!hasDragged && Math.hypot(x - start.x, y - start.y) < DRAG_PX) return;
    if (!hasDragged) lift(key);
    hasDragged = isSpent = true;
    const lifted = pieces().find(({ isLifted }) => isLifted);
    if (lifted) glides.hold(lifted, { x: middle.x + x - start.x, y: middle.y + y - start.y });
    else glides.release(key);
  }

  /** A browser makes no click if the element was replaced while the button was down. */
  function clickAcrossDrawing(gripped: Marked, under: Element | undefined): void {
    const released = pieceAt(pieces().filter(isActive), under ?? null);
    if (released === gripped || released?.key !== gripped.key) return;
    isSpent = true;
    click(released);
  }

  async function onUp({ type, pointerId, x, y }: PointerEvent): Promise<void> {
    if (grip?.pointerId !== pointerId) return;
    const { gripped } = grip;
    grip = undefined;
    const under = type === "pointerup" ? document.elementsFromPoint(x, y) : [];
    if (!hasDragged) return clickAcrossDrawing(gripped, under.at(0));
    const lifted = pieces().find(({ isLifted }) => isLifted);
    const targets = pieces().filter(({ isTarget }) => isTarget);
    const target = under
      .filter((element) => !lifted?.element.contains(element))
      .map((element) => pieceAt(targets, element))
      .find(Boolean);
    const offer = offerFor(lifted, target);
    // It lies where it was dropped until the server has answered.
    if (offer) await take(offer);
    else lift();
    glides.release(gripped.key);
  }

  function onClick(event: MouseEvent): void {
    if (isSpent && event.detail > 0) event.stopPropagation();
  }

  root.addEventListener("pointerdown", onDown, { signal });
  root.addEventListener("dragstart", (event) => grip && event.preventDefault(), { signal });
  root.addEventListener("click", onClick, { signal, capture: true });
  root.addEventListener("click", ({ target }) => press(handled, target), { signal });
  addEventListener("pointermove", onMove, { signal });
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, (event) => void onUp(event), { signal });
  }
}
