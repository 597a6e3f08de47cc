import { cellAt, pointOf } from "../rules/cube.ts";
import { seatColor, seatSymbol } from "roomwright/client";
import type { Picture, Pointing } from "./picture.ts";

/** Where all layers fit only with smaller cells than this, one layer is shown at a time. */
const MIN_CELL_PX = { mouse: 19, finger: 32 };
const MAX_CELL_PX = { mouse: 38, finger: 46 };
/** Cells this much above the least are large enough. */
const ROOMY_PX = 7;
/** As in the style sheet: between layers, and for a layer's caption or the row of their numbers. */
const GAP_PX = 10;
const CAPTION_PX = 20;
const TABS_PX = 38;

export function part<Tag extends keyof HTMLElementTagNameMap>(
  parent: HTMLElement,
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** The cube's layers as flat grids seen from above, where no cell is behind another. */
export class Layers {
  readonly #element: HTMLElement;
  readonly #size: number;
  readonly #tabs: HTMLElement[] = [];
  readonly #layers: HTMLElement[] = [];
  readonly #squares: HTMLElement[] = [];
  #cursor = 0;

  constructor(element: HTMLElement, size: number, pointing: Pointing) {
    this.#element = element;
    this.#size = size;
    element.style.setProperty("--size", String(size));
    const tabs = part(element, "div", { className: "cube-tabs" });
    for (let z = 0; z < size; z++) {
      const tab = part(tabs, "button", { textContent: `${z + 1}`, ariaLabel: `Layer ${z + 1}` });
      tab.onclick = () => pointing.hover(cellAt(size, { ...pointOf(size, this.#cursor), z }));
      const layer = part(element, "div", { className: "cube-layer", role: "img" });
      layer.style.setProperty("--layer", String(z));
      const end = z === 0 ? " · bottom" : z === size - 1 ? " · top" : "";
      part(layer, "span", { textContent: `${z + 1}${end}` });
      const grid = part(layer, "div");
      for (let y = size - 1; y >= 0; y--) {
        for (let x = 0; x < size; x++) this.#addSquare(grid, cellAt(size, { x, y, z }), pointing);
      }
      this.#tabs.push(tab);
      this.#layers.push(layer);
    }
  }

  /** Lays the grids out as large as they fit in the given room. */
  fit(width: number, height: number): void {
    const size = this.#size;
    const pointer = matchMedia("(pointer: coarse)").matches ? "finger" : "mouse";
    let best = { columns: 1, cell: 0 };
    for (let columns = 1; columns <= size; columns++) {
      const across = (width + GAP_PX) / columns - GAP_PX;
      const down = (height + GAP_PX) / Math.ceil(size / columns) - GAP_PX - CAPTION_PX;
      const cell = Math.min(across, down) / size;
      // A further column takes room from the cube, so it has to earn it.
      if (cell > best.cell && (best.cell < MIN_CELL_PX[pointer] + ROOMY_PX || width > height))
        best = { columns, cell };
    }
    const single = best.cell < MIN_CELL_PX[pointer];
    const cell = single ? Math.min(width, height - TABS_PX) / size : best.cell;
    const { dataset, style } = this.#element;
    dataset.layout = single ? "single" : best.columns === 1 ? "stack" : "rows";
    style.setProperty("--columns", String(single ? 1 : best.columns));
    style.setProperty("--cell", `${Math.floor(Math.min(cell, MAX_CELL_PX[pointer]))}px`);
  }

  show(
    { cells, last, won, cursor, seat, ready }: Picture,
    describe: (cell: number) => string,
  ): void {
    this.#cursor = cursor;
    const winning = won.flat();
    this.#element.classList.toggle("ready", ready);
    this.#element.classList.toggle("decided", won.length > 0);
    if (seat !== undefined) this.#element.style.setProperty("--own", seatColor(seat));
    this.#squares.forEach((square, cell) => {
      const symbol = cells[cell] > 0 ? seatSymbol(cells[cell] - 1) : "";
      if (square.textContent !== symbol) {
        square.replaceChildren();
        if (symbol)
          part(square, "i", { textContent: symbol }).style.background = seatColor(cells[cell] - 1);
      }
      square.classList.toggle("cursor", cell === cursor && seat !== undefined);
      square.classList.toggle("last", cell === last);
      square.classList.toggle("won", winning.includes(cell));
    });
    const marked = [...cells.keys()].filter((cell) => cells[cell] > 0);
    const layerOf = (cell: number): number => pointOf(this.#size, cell).z;
    this.#layers.forEach((layer, z) => {
      const marks = marked.filter((cell) => layerOf(cell) === z);
      layer.ariaLabel = `Layer ${z + 1}. ${marks.map(describe).join(" ") || "Empty."}`;
      layer.classList.toggle("current", z === layerOf(cursor));
      this.#tabs[z].ariaPressed = String(z === layerOf(cursor));
      this.#tabs[z].classList.toggle("last", last >= 0 && z === layerOf(last));
    });
  }

  refuse(cell: number): void {
    this.#squares[cell].animate([{ background: "var(--bad)", offset: 0 }], 700);
  }

  #addSquare(grid: HTMLElement, cell: number, pointing: Pointing): void {
    const square = (this.#squares[cell] = part(grid, "div"));
    square.dataset.cell = String(cell);
    // Not every browser says in a click what kind of pointer made it.
    let byTouch = false;
    square.onpointerdown = (event) => void (byTouch = event.pointerType === "touch");
    square.onpointermove = (event) => void (event.pointerType !== "touch" && pointing.hover(cell));
    square.onclick = () => pointing.press(cell, byTouch);
  }
}
