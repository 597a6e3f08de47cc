import { CENTRE, isHole, legalJumps, moveOf, pointOf } from "../rules/board.ts";
import { squareAt, type Jump, type Point } from "../rules/board.ts";
import { rules } from "../rules/rules.ts";
import { playSound, type Page, type ShownMatch } from "roomwright/client";
import { holeNear, nameOf, spotOf, type Spot } from "./layout.ts";

/** In board units. A pointer that moves less while it is down has clicked. */
const DRAG_SLOP = 18;

const UP = { x: 0, y: -1 };
const DOWN = { x: 0, y: 1 };
const LEFT = { x: -1, y: 0 };
const RIGHT = { x: 1, y: 0 };
const DIRECTIONS = new Map(
  Object.entries({ arrowup: UP, arrowdown: DOWN, arrowleft: LEFT, arrowright: RIGHT }).concat(
    Object.entries({ w: UP, s: DOWN, a: LEFT, d: RIGHT }),
  ),
);

/** Turns a pointer's and a keyboard's gestures into jumps. It draws nothing. */
export class Hand {
  /** The square whose peg is lifted, and where to, if it is being dragged. */
  lifted: number | undefined;
  draggedTo: Spot | undefined;
  /** The hole under the pointer, or under the keyboard's cursor. */
  aim: number | undefined;
  usesKeys = false;

  readonly #match: ShownMatch<typeof rules>;
  readonly #page: Page;
  readonly #onChange: () => void;
  #grip: { at: Spot; again: boolean } | undefined;
  #sending = false;

  constructor(match: ShownMatch<typeof rules>, page: Page, onChange: () => void) {
    this.#match = match;
    this.#page = page;
    this.#onChange = onChange;
  }

  get jumps(): Jump[] {
    return this.#match.canMove ? legalJumps(this.#pegs) : [];
  }

  /** Whether this page has a part in the match, on either turn. */
  get plays(): boolean {
    const { live, phase, seat } = this.#match;
    return live && phase === "playing" && seat !== undefined;
  }

  letGo(): void {
    this.lifted = this.draggedTo = this.#grip = undefined;
  }

  down(at: Spot): void {
    if (this.#sending || !this.plays) return;
    this.#point(at);
    const again = this.aim !== undefined && this.aim === this.lifted;
    if (!again) this.#choose(this.aim);
    if (this.lifted !== undefined && this.lifted === this.aim) this.#grip = { at, again };
  }

  move(at: Spot): void {
    if (this.#sending) return;
    this.#point(at);
    const start = this.#grip?.at;
    if (start && (this.draggedTo || Math.hypot(at.x - start.x, at.y - start.y) > DRAG_SLOP)) {
      this.draggedTo = at;
    }
  }

  up(): void {
    const grip = this.#grip;
    if (!grip) return;
    this.#grip = undefined;
    if (!this.draggedTo) return void (grip.again && this.letGo());
    if (this.aim === this.lifted) this.draggedTo = undefined;
    else if (this.aim === undefined) this.letGo();
    else void this.#jumpTo(this.aim);
  }

  /** Says whether the key means anything here. */
  key(key: string): boolean {
    const direction = DIRECTIONS.get(key);
    const known = direction || ["enter", " ", "n"].includes(key);
    if (!this.plays || !(known || (key === "escape" && this.lifted !== undefined))) return false;
    if (this.#sending || this.#grip) return true;
    this.usesKeys = true;
    const cursor = (this.aim ??= this.lifted ?? CENTRE);
    if (direction) this.#steer(cursor, direction);
    else if (key === "n") this.#findNext(cursor);
    else if (key !== "escape" && cursor !== this.lifted) this.#choose(cursor);
    else {
      this.aim = this.lifted;
      this.letGo();
      this.#page.announce("Put back.");
    }
    return true;
  }

  get #pegs(): boolean[] {
    return this.#match.view?.shared.pegs ?? [];
  }

  #point(at: Spot): void {
    this.aim = holeNear(at);
    this.usesKeys = false;
  }

  /** A click, or Enter, on a hole: it lifts the peg there, or lands the lifted one. */
  #choose(square: number | undefined): void {
    if (square === undefined) return this.letGo();
    if (!this.#pegs[square]) {
      if (this.lifted !== undefined) void this.#jumpTo(square);
      else if (this.usesKeys) this.#page.announce(this.#describe(square));
      return;
    }
    this.letGo();
    if (!this.#match.canMove) return this.#refuse("It is not your turn.");
    if (this.#targetsOf(square).length === 0) return this.#refuse("That peg has no jump.");
    this.lifted = square;
    playSound({ pitch: 700, slideTo: 1000, ms: 60, volume: 0.06 });
    this.#page.announce(`Lifted ${this.#describe(square)}`);
  }

  /** Moves the cursor by a hole or, with a peg in hand, to where it would land that way. */
  #steer(cursor: number, direction: Point): void {
    const { x, y } = pointOf(this.lifted ?? cursor);
    const reach = this.lifted === undefined ? 1 : 2;
    const next = { x: x + reach * direction.x, y: y + reach * direction.y };
    const allowed =
      this.lifted === undefined || this.#targetsOf(this.lifted).includes(squareAt(next));
    if (!isHole(next) || !allowed) {
      playSound({ pitch: 110, ms: 40, volume: 0.12 });
      return this.#page.announce(this.lifted === undefined ? "Edge." : "No jump that way.");
    }
    this.aim = squareAt(next);
    this.#page.announce(this.#describe(this.aim));
  }

  #findNext(cursor: number): void {
    const { jumps } = this;
    if (jumps.length === 0) return this.#refuse("It is not your turn.");
    this.aim = (jumps.find(({ from }) => from > (this.lifted ?? cursor)) ?? jumps[0]).from;
    this.letGo();
    this.#page.announce(this.#describe(this.aim));
  }

  async #jumpTo(to: number): Promise<void> {
    const match = this.#match;
    const from = this.lifted!;
    const move = moveOf({ from, over: (from + to) / 2, to });
    let refusal = rules.refuse!(match.view!, match.seat!, move);
    if (refusal === undefined) {
      // A dragged peg waits above its new hole for the server's word.
      this.draggedTo &&= spotOf(to);
      this.#sending = true;
      refusal = await match.move(move);
      this.#sending = false;
    }
    if (refusal !== undefined) this.#refuse(refusal);
    this.letGo();
    this.#onChange();
  }

  #refuse(sentence: string): void {
    playSound({ pitch: 150, slideTo: 100, ms: 140, wave: "triangle" });
    this.#page.toast(sentence);
  }

  #targetsOf(square: number): number[] {
    return this.jumps.filter(({ from }) => from === square).map(({ to }) => to);
  }

  #describe(square: number): string {
    const ways = this.#targetsOf(square).map((to) => {
      const way = Math.abs(to - square) === 2 ? ["left", "right"] : ["up", "down"];
      return `${way[Number(to > square)]} to ${nameOf(to)}`;
    });
    const jumps = ways.length > 0 ? `, jumps ${ways.join(" or ")}` : "";
    return `${nameOf(square)}: ${this.#pegs[square] ? "peg" : "empty"}${jumps}.`;
  }
}
