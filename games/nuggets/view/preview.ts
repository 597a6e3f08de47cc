import { readTypedMap, type NuggetsMap } from "../rules/map.ts";
import { DRAWN_MAPS } from "../rules/maps.ts";
import { GENERATED, type Options } from "../rules/rules.ts";
import { h } from "roomwright/client";
import { Overview } from "./overview.ts";

/** Shows the chosen map and returns its warnings, or throws what is wrong with it. */
export function preview(
  parent: HTMLElement,
  { map = GENERATED, mapText }: Partial<Options>,
): string[] {
  const text = mapText ?? (Object.hasOwn(DRAWN_MAPS, map) ? DRAWN_MAPS[map] : undefined);
  if (text === undefined) {
    const remark =
      map === GENERATED ? "A new map, which nobody has seen." : "One of this server's own maps.";
    show(parent, h("div", "nuggets-unseen", "?"), remark);
    return [];
  }
  const read = readTypedMap(text);
  const players = read.seats === 1 ? "1 player" : `up to ${read.seats} players`;
  show(parent, pictureOf(read), `${read.rows} rows, ${read.cols} columns, ${players}.`);
  return read.warnings;
}

function show(parent: HTMLElement, picture: HTMLElement, remark: string): void {
  const caption = h("figcaption", "", h("p", "", remark));
  parent.replaceChildren(h("figure", "nuggets-preview", picture, caption));
}

function pictureOf(map: NuggetsMap): HTMLCanvasElement {
  const overview = new Overview(map);
  for (const cell of map.cells.keys()) overview.touch(cell);
  overview.draw();
  return Object.assign(overview.canvas, { role: "img", ariaLabel: "The map" });
}
