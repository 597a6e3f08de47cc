import "./view.css";
import { cellAt, fullLines, pointOf } from "../rules/cube.ts";
import { rules, type Board } from "../rules/rules.ts";
import { isForThePage, playSound } from "roomwright/client";
import type { GameView, Mounted, Page, ShownMatch } from "roomwright/client";
import { ALIASES, LETTERS } from "./keys.ts";
import { Layers, part } from "./layers.ts";
import type { Pointing } from "./picture.ts";
import { CubeScene } from "./scene.ts";

type Match = ShownMatch<typeof rules>;

const LABEL = "The cube. A and D, S and W, Q and E move the cursor, and Enter places your mark.";
/** A pentatonic scale: the higher the layer, the higher its note. */
const PITCHES = [262, 294, 330, 392, 440, 523, 587, 659];
/** The share of the view that the flat layers may take, beside the cube or below it. */
const LAYERS_SHARE = { beside: 0.42, below: 0.55 };
const PADDING_PX = 24;
/** A cube with less room than this for each row is offered the whole view. */
const LEGIBLE_ROW_PX = 36;

class CubeView implements Mounted, Pointing {
  readonly #match: Match;
  readonly #page: Page;
  readonly #root: HTMLElement;
  readonly #cube: HTMLElement;
  readonly #spreadButton: HTMLButtonElement;
  readonly #enlargeButton: HTMLButtonElement;
  readonly #placeButton: HTMLButtonElement;
  readonly #scene: CubeScene;
  readonly #layers: Layers;
  readonly #ended = new AbortController();
  #board: Board;
  #cursor: number;
  /** A finger hides what it touches, so its first tap only aims. */
  #aimed = false;
  #sending = false;

  constructor(element: HTMLElement, match: Match, page: Page) {
    this.#match = match;
    this.#page = page;
    const { size, last } = (this.#board = match.view!.shared);
    const middle = Math.floor((size - 1) / 2);
    this.#cursor = last >= 0 ? last : cellAt(size, { x: middle, y: middle, z: middle });

    this.#root = part(element, "div", { className: "cube-game" });
    const main = part(this.#root, "div", { className: "cube-main" });
    this.#cube = part(main, "div", { className: "cube-scene" });
    if (match.live)
      Object.assign(this.#cube, { role: "application", ariaLabel: LABEL, tabIndex: 0 });
    this.#scene = new CubeScene(this.#cube, size, this);
    this.#layers = new Layers(part(this.#root, "div", { className: "cube-layers" }), size, this);
    this.#spreadButton = part(main, "button", {
      className: "button cube-spread",
      textContent: "Spread",
      title: "Spread the layers apart (X)",
      ariaPressed: "false",
      onclick: () => this.#toggleSpread(),
    });
    this.#enlargeButton = part(main, "button", {
      className: "button cube-enlarge",
      textContent: "Enlarge",
      title: "Show the cube without its flat layers",
      onclick: () => {
        this.#root.classList.toggle("enlarged");
        this.#fit();
      },
    });
    this.#placeButton = part(main, "button", {
      className: "button primary cube-place",
      textContent: "Place",
      onclick: () => void this.#place(),
    });

    const { signal } = this.#ended;
    const observer = new ResizeObserver(() => this.#fit());
    observer.observe(this.#root);
    signal.addEventListener("abort", () => observer.disconnect());
    signal.addEventListener(
      "abort",
      match.onChange(() => this.#update()),
    );
    if (match.live) addEventListener("keydown", (event) => this.#onKey(event), { signal });
    this.#fit();
    this.#draw();
  }

  hover(cell: number): void {
    if (cell === this.#cursor) return;
    this.#cursor = cell;
    this.#aimed = false;
    this.#draw();
  }

  press(cell: number, byTouch: boolean): void {
    const confirmed = !byTouch || (this.#aimed && cell === this.#cursor);
    this.#cursor = cell;
    this.#aimed = byTouch;
    this.#cube.focus({ preventScroll: true });
    this.#draw();
    if (confirmed || this.#board.cells[cell] > 0) void this.#place();
  }

  destroy(): void {
    this.#ended.abort();
    this.#scene.destroy();
    this.#root.remove();
  }

  /** The seat that this page plays, while it has a part in the match. */
  get #seat(): number | undefined {
    const { live, phase, seat } = this.#match;
    return live && phase === "playing" && this.#board.seats.includes(seat ?? -1) ? seat : undefined;
  }

  #update(): void {
    const before = this.#board;
    const { size, cells, last } = (this.#board = this.#match.view?.shared ?? before);
    const played = last >= 0 && before.cells[last] === 0;
    if (played) {
      const seat = cells[last] - 1;
      const wins = fullLines(size, cells, last).length > 0;
      const pitch = PITCHES[pointOf(size, last).z];
      playSound({ pitch, ms: 260, wave: "triangle" }, { pitch: 2 * pitch, ms: 90, volume: 0.06 });
      const ending = wins ? ", and completed a line" : "";
      this.#page.announce(`${this.#nameOf(seat)} marked ${this.#placeOf(last)}${ending}.`);
    }
    // Without a cursor of one's own, the layer in view is the one with the last mark.
    if (this.#seat === undefined && last >= 0 && last !== before.last) this.#cursor = last;
    this.#draw(played);
  }

  #draw(played = false): void {
    const { size, cells, last } = this.#board;
    const ready = this.#match.canMove;
    const won = fullLines(size, cells, last);
    const picture = { cells, last, won, ready, cursor: this.#cursor, seat: this.#seat };
    this.#scene.show(picture, played);
    this.#layers.show(picture, (cell) => this.#describe(cell));
    this.#placeButton.hidden = !(ready && this.#aimed && cells[this.#cursor] === 0);
  }

  #fit(): void {
    const { clientWidth: width, clientHeight: height } = this.#root;
    const beside = width > height;
    this.#root.classList.toggle("beside", beside);
    if (beside) this.#layers.fit(LAYERS_SHARE.beside * width - PADDING_PX, height - PADDING_PX);
    else this.#layers.fit(width - PADDING_PX, LAYERS_SHARE.below * height);
    const enlarged = this.#root.classList.contains("enlarged");
    const room = Math.min(this.#cube.clientWidth, this.#cube.clientHeight);
    this.#enlargeButton.ariaPressed = String(enlarged);
    this.#enlargeButton.hidden = !enlarged && room >= LEGIBLE_ROW_PX * this.#board.size;
  }

  #onKey(event: KeyboardEvent): void {
    if (event.defaultPrevented || isForThePage(event)) return;
    const key = event.key.toLowerCase();
    const letter = ALIASES[key] ?? key;
    if (event.shiftKey && key.startsWith("arrow")) this.#scene.turn(LETTERS[letter]);
    else if (["+", "=", "-"].includes(key)) this.#scene.zoom(key !== "-");
    else if (key === "x") this.#toggleSpread();
    else if (this.#seat === undefined) return;
    else if (letter in LETTERS) this.#step(letter);
    else if (key === "enter" || key === " ") void (event.repeat || this.#place());
    else return;
    event.preventDefault();
    // Enter would otherwise go to whichever button was last pressed.
    this.#cube.focus({ preventScroll: true });
  }

  #step(letter: string): void {
    const { size } = this.#board;
    const { axis, by } = LETTERS[letter];
    const point = pointOf(size, this.#cursor);
    point[axis] += by;
    const stopped = point[axis] < 0 || point[axis] >= size;
    if (!stopped) this.hover(cellAt(size, point));
    this.#scene.flash(letter, stopped);
    playSound({ pitch: stopped ? 110 : 880, ms: 40, volume: stopped ? 0.12 : 0.03 });
    this.#page.announce(`${stopped ? "Edge. " : ""}${this.#describe(this.#cursor)}`);
  }

  #toggleSpread(): void {
    const apart = this.#spreadButton.ariaPressed !== "true";
    this.#spreadButton.ariaPressed = String(apart);
    this.#scene.spread(apart);
  }

  async #place(): Promise<void> {
    const match = this.#match;
    const seat = this.#seat;
    if (seat === undefined || this.#sending) return;
    const cell = this.#cursor;
    const move = pointOf(this.#board.size, cell);
    this.#sending = true;
    const refusal = rules.refuse!(match.view!, seat, move) ?? (await match.move(move));
    this.#sending = false;
    if (refusal === undefined || this.#ended.signal.aborted) return;
    this.#scene.refuse(cell);
    this.#layers.refuse(cell);
    playSound({ pitch: 160, slideTo: 90, ms: 180, wave: "square", volume: 0.06 });
    this.#page.toast(refusal);
  }

  #nameOf(seat: number): string {
    return this.#match.live && seat === this.#match.seat ? "You" : this.#match.seats[seat].name;
  }

  #placeOf(cell: number): string {
    const { x, y, z } = pointOf(this.#board.size, cell);
    return `column ${x + 1}, row ${y + 1}, layer ${z + 1}`;
  }

  #describe(cell: number): string {
    const mark = this.#board.cells[cell];
    return `${mark > 0 ? this.#nameOf(mark - 1) : "Empty"}: ${this.#placeOf(cell)}.`;
  }
}

export default {
  mount: (element, match, page): Mounted => new CubeView(element, match, page),
  notation: (move) =>
    "draw" in move ? `${move.draw} draw` : `${move.x + 1}, ${move.y + 1}, ${move.z + 1}`,
  reasons: { line: "A line is complete", "full cube": "The cube is full, with no line" },
} satisfies GameView<typeof rules>;
