import type { Role } from "./village.ts";

const SVG = "http://www.w3.org/2000/svg";

/** On a grid of 24. Where two shapes overlap, they leave a hole. */
const PATHS: Record<Role, string> = {
  wolf: "M3 1l6 5h6l6-5v10l2 3-6 3-3 6h-4l-3-6-6-3 2-3zM6 10l1.5 3H11zM18 10l-1.5 3H13zM10 18l2 2.5 2-2.5z",
  seer: "M0 12Q12-3 24 12Q12 27 0 12zM7 12a5 5 0 1 0 10 0a5 5 0 1 0-10 0zM9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0z",
  doctor: "M8.5 2h7v6.5H22v7h-6.5V22h-7v-6.5H2v-7h6.5z",
  villager: "M12 1l11 11h-3v10h-5.5v-7h-5v7H4V12H1z",
};

export function iconOf(role: Role): SVGElement {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[role]);
  return svg;
}
