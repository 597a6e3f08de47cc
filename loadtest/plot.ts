import { figure } from "./figures.ts";

/** Longer lines are thinned, keeping their peaks. */
const MAX_POINTS = 600;
const SIZE = 1000;

type Point = [x: number, y: number];
type Tick = [at: number, label: string];

export interface Line {
  name: string;
  /** A class of the page's style sheet. */
  tone: "main" | "high" | "faint" | "bad";
  points: Point[];
}

export interface Plot {
  title: string;
  /** What runs along the bottom. */
  across: string;
  lines: Line[];
  /** Default: round numbers from 0. */
  xTicks?: Tick[];
  dots?: boolean;
}

/** An SVG figure that takes any width: its lines stretch, and its text does not. */
export function plotOf({ title, across, lines, xTicks, dots }: Plot): string {
  const points = lines.flatMap((line) => line.points);
  const highest = (axis: 0 | 1): number => points.reduce((max, p) => Math.max(max, p[axis]), 0);
  const yTicks = roundTicks(highest(1));
  const xs = xTicks ?? roundTicks(highest(0)).filter(([at]) => at <= highest(0));
  const [left, right, top] = [xs[0][0], Math.max(xs.at(-1)![0], highest(0)), yTicks.at(-1)![0]];
  const x = (value: number): number => (value - left) / (right - left || 1);
  const y = (value: number): number => 1 - value / top;
  const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

  const grid = yTicks.map(([at, label]) => {
    const height = percent(y(at));
    return `<line x2="100%" y1="${height}" y2="${height}"/><text class="y" x="-8" y="${height}">${label}</text>`;
  });
  const labels = xs.map(
    ([at, label]) => `<text x="${percent(x(at))}" y="100%" dy="20">${label}</text>`,
  );
  const paths = lines.toReversed().map(({ tone, points }) => {
    const places = thinned(points).map(
      ([a, b]) => `${(SIZE * x(a)).toFixed(1)},${(SIZE * y(b)).toFixed(1)}`,
    );
    return `<polyline class="${tone}" points="${places.join(" ")}"/>`;
  });
  const circles = (dots ? lines : []).flatMap(({ tone, points }) =>
    tone === "faint"
      ? []
      : points.map(
          ([a, b]) =>
            `<circle class="${tone}" r="3.5" cx="${percent(x(a))}" cy="${percent(y(b))}"/>`,
        ),
  );
  const legend = lines.map(({ name, tone }) => `<span class="${tone}">${name}</span>`);
  return `<figure>
<figcaption><h2>${title}</h2>${lines.length > 1 ? legend.join("") : ""}</figcaption>
<div class="plot"><svg role="img" aria-label="${title}, by ${across}">${grid.join("")}${labels.join("")}
<svg viewBox="0 0 ${SIZE} ${SIZE}" preserveAspectRatio="none">${paths.join("")}</svg>${circles.join("")}</svg></div>
<p class="across">${across}</p>
</figure>`;
}

/** From 0 to at least `max`, in steps of 1, 2 or 5 times a power of ten. */
function roundTicks(max: number): Tick[] {
  const rough = (max || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough)!;
  const count = Math.ceil((max || 1) / step);
  return Array.from({ length: count + 1 }, (_, index) => [index * step, figure(index * step)]);
}

function thinned(points: Point[]): Point[] {
  const run = Math.ceil(points.length / MAX_POINTS);
  const peaks: Point[] = [];
  for (let first = 0; first < points.length; first += run) {
    peaks.push(points.slice(first, first + run).reduce((a, b) => (b[1] > a[1] ? b : a)));
  }
  return peaks;
}
