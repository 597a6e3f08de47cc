// How a piece shows what can be done with it, to a style sheet and to a screen reader.
import type { Offer } from "./chooser.ts";
import type { Placed } from "./piece.ts";

/** In a layer, so that any rule of a game's own wins. */
const STYLES = `@layer pieces {
  [data-piece]:is([data-legal], [data-target]) {
    cursor: pointer;
    touch-action: manipulation;
    -webkit-tap-highlight-color: transparent;
    filter: drop-shadow(0 0 2px var(--legal, #ffb703)) drop-shadow(0 0 2px var(--legal, #ffb703));
  }
  [data-piece][data-legal="drag"] { cursor: grab; touch-action: none; user-select: none; }
  [data-piece][aria-pressed="true"] { outline: 3px solid var(--legal, #ffb703); }
}`;

export interface Marked extends Placed {
  offers: Offer[];
  isLifted: boolean;
  /** The lifted piece can go here. */
  isTarget: boolean;
}

let sheet: CSSStyleSheet | undefined;
/** What was set on each element, to be taken off when it no longer holds. */
const marked = new WeakMap<Element, string[]>();

export function adoptStyles(): void {
  if (sheet) return;
  sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}

export function isActive({ offers, isTarget }: Marked): boolean {
  return offers.length > 0 || isTarget;
}

export function isDraggable({ id, offers }: Marked): boolean {
  return id !== undefined && offers.some(({ choice }) => choice.target !== undefined);
}

export function mark(piece: Marked): void {
  const { element, choices, offers, isLifted, isTarget } = piece;
  const earlier = marked.get(element) ?? [];
  const marks = new Map<string, string>();
  if (choices.length > 0 || isTarget) {
    const hasOwnRole = element.hasAttribute("role") && !earlier.includes("role");
    if (element.localName !== "button" && !hasOwnRole) marks.set("role", "button");
    marks.set("tabindex", isActive(piece) ? "0" : "-1");
    marks.set("aria-disabled", `${!isActive(piece)}`);
  }
  if (offers.length > 0) marks.set("data-legal", isDraggable(piece) ? "drag" : "");
  if (isTarget) marks.set("data-target", "");
  const isPressed = isLifted || offers[0]?.isPicked;
  if (isPressed !== undefined) marks.set("aria-pressed", `${isPressed}`);

  for (const name of earlier) if (!marks.has(name)) element.removeAttribute(name);
  for (const [name, value] of marks) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  marked.set(element, [...marks.keys()]);
}
