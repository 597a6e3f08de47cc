import { h } from "roomwright/client";

/** Appends an element whose class is `wolf-<name>`. */
export function part<Tag extends keyof HTMLElementTagNameMap>(
  parent: Element,
  tag: Tag,
  name: string,
  text = "",
): HTMLElementTagNameMap[Tag] {
  const element = parent.appendChild(h(tag, `wolf-${name}`));
  element.textContent = text;
  return element;
}

/** Leaves the page alone if nothing has changed, since it is called at every frame. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function paint(
  width: number,
  height: number,
  draw: (pen: CanvasRenderingContext2D) => void,
): HTMLCanvasElement {
  const canvas = h("canvas", { width, height });
  draw(canvas.getContext("2d")!);
  return canvas;
}

/** The page's font family, for text that is drawn on a canvas. */
export function pageFont(): string {
  return getComputedStyle(document.body).fontFamily;
}
