// Runs in the page: a card table drawn with plain DOM or with React, on a match that the test scripts.
import { createElement } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { createPieces, h, piece, type Piece } from "../../../client/index.ts";
import { pieceRef, Pieces } from "../../../client/react.ts";

type Table = Record<string, Piece[]>;

const listeners = new Set<() => void>();
const sent: unknown[] = [];
const refusals: string[] = [];
const match: any = {
  live: true,
  wait: 1,
  legal: [],
  actions: [],
  moves: () => match.legal,
  move: async (move) => (sent.push(move), match.refusal),
  onChange: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
};
const onRefusal = (refusal: string) => void refusals.push(refusal);

const renderers = {
  /** Every drawing makes all elements anew. */
  dom(root: HTMLElement) {
    const pieces = createPieces(root, match, onRefusal);
    const card = (each: Piece) => piece(h("div", "card", `${each.id ?? "?"}`), each);
    const pile = ([id, cards]) => piece(h("div", { id }, ...cards.map(card)), { id });
    return (table: Table) =>
      pieces.glide(() => root.replaceChildren(...Object.entries(table).map(pile)));
  },
  react(element: HTMLElement) {
    const root = createRoot(element);
    const ref = { current: null as Pieces<any> | null };
    const card = (each: Piece, index: number) =>
      createElement(
        "div",
        { key: each.id ?? index, className: "card", ref: pieceRef(each) },
        each.id ?? "?",
      );
    const pile = ([id, cards]) =>
      createElement("div", { key: id, id, ref: pieceRef({ id }) }, cards.map(card));
    return (table: Table) => {
      const piles = Object.entries(table).map(pile);
      flushSync(() => root.render(createElement(Pieces, { match, onRefusal, ref }, piles)));
      return ref.current!.settled();
    };
  },
};

let draw: (table: Table) => Promise<void>;

function look(id: string) {
  const element = document.querySelector(`[data-piece="${id}"]`)!;
  const { x, y, width, height } = element.getBoundingClientRect();
  const [middle, down] = [[x + width / 2, y + height / 2], element.hasAttribute("data-face-down")];
  return { at: middle.map(Math.round), width: Math.round(width), down };
}

Object.assign(window, {
  sent,
  refusals,
  look,
  start: (kind) => void (draw = renderers[kind](document.querySelector("main")!)),
  draw: (table) => draw(table),
  /** Draws, and stops the animations at that moment of their course. */
  drawAndStop(table, ms) {
    Object.assign(window, { landed: false });
    void draw(table).then(() => Object.assign(window, { landed: true }));
    for (const animation of document.getAnimations()) {
      animation.pause();
      if (ms !== undefined) animation.currentTime = ms;
    }
  },
  resume: () => document.getAnimations().forEach((animation) => animation.play()),
  change(facts) {
    Object.assign(match, facts);
    for (const listener of listeners) listener();
  },
  /** Where a shape starts from, when it moves in a picture that is drawn at four times its size. */
  moveShape() {
    const root = document.querySelector("main")!;
    root.innerHTML = `<svg viewBox="0 0 50 50" width="200"><circle cx="10" cy="10" r="4"/></svg>`;
    const circle = piece(root.querySelector("circle")!, { id: "pawn" });
    const before = look("pawn").at;
    void createPieces(root, match, onRefusal).glide(() => circle.setAttribute("cx", "40"));
    return { before, start: look("pawn").at };
  },
});
