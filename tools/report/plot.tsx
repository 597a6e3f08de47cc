import type { VNode } from "preact";
import { figure } from "./figures.ts";
import { figureOf } from "./page.tsx";

/** Longer lines are thinned, keeping their peaks. */
const MAX_POINTS = 600;
const SIZE = 1000;
/** The rest of its width parts a bar from the next. */
const BAR_SHARE = 0.86;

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
  /** The height reaches at least this, so that plots side by side can share a scale. */
  top?: number;
  dots?: boolean;
  /** Draws each point as a bar of this width, centred on it, in place of a line. */
  barWidth?: number;
}

/** An SVG figure that takes any width: its lines stretch, and its text does not. */
export function plotOf({ title, across, lines, xTicks, dots, barWidth, ...plot }: Plot): VNode {
  const points = lines.flatMap((line) => line.points);
  const highest = (axis: 0 | 1): number => points.reduce((max, p) => Math.max(max, p[axis]), 0);
  const yTicks = roundTicks(Math.max(highest(1), plot.top ?? 0));
  const xs = xTicks ?? roundTicks(highest(0)).filter(([at]) => at <= highest(0));
  const margin = (barWidth ?? 0) / 2;
  const [left, right] = [xs[0][0] - margin, Math.max(xs.at(-1)![0], highest(0)) + margin];
  const top = yTicks.at(-1)![0];
  const x = (value: number): number => (value - left) / (right - left || 1);
  const y = (value: number): number => 1 - value / top;
  const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
  const along = (value: number): string => percent(x(value));
  const down = (value: number): string => percent(y(value));

  const grid = yTicks.map(([at, label]) => [
    <line x2="100%" y1={down(at)} y2={down(at)} />,
    <text class="y" x="-8" y={down(at)}>
      {label}
    </text>,
  ]);
  const labels = xs.map(([at, label]) => (
    <text x={along(at)} y="100%" dy="20">
      {label}
    </text>
  ));
  const marks = lines.map(({ tone, points }) =>
    points.map(([a, b]) => {
      if (!barWidth)
        return (
          dots && tone !== "faint" && <circle class={tone} r="3.5" cx={along(a)} cy={down(b)} />
        );
      const half = (BAR_SHARE * barWidth) / 2;
      const [width, height] = [x(a + half) - x(a - half), 1 - y(b)].map(percent);
      return <rect class={tone} x={along(a - half)} y={down(b)} width={width} height={height} />;
    }),
  );
  const paths = (barWidth ? [] : lines).toReversed().map(({ tone, points }) => {
    const places = thinned(points).map(
      ([a, b]) => `${(SIZE * x(a)).toFixed(1)},${(SIZE * y(b)).toFixed(1)}`,
    );
    return <polyline class={tone} points={places.join(" ")} />;
  });
  const drawing = (
    <div class="plot">
      <svg role="img" aria-label={`${title}, by ${across}`}>
        {[grid, labels]}
        <svg viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none">
          {paths}
        </svg>
        {marks}
      </svg>
    </div>
  );
  const legend = lines.map(({ name, tone }) => <span class={tone}>{name}</span>);
  return figureOf(title, [drawing, <p class="across">{across}</p>], lines.length > 1 ? legend : []);
}

/** The next number that is 1, 2 or 5 times a power of ten. */
export function roundStep(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= rough)!;
}

/** About five round steps that reach from `min` to `max`. */
export function roundTicks(max: number, min = 0, leastStep = 0): Tick[] {
  const step = Math.max(leastStep, roundStep((max - min || 1) / 5));
  const first = Math.floor(min / step);
  const count = Math.ceil((max > min ? max : min + 1) / step) - first;
  const places = Array.from({ length: count + 1 }, (_, index) => (first + index) * step);
  return places.map((at) => [at, figure(at)]);
}

function thinned(points: Point[]): Point[] {
  const run = Math.ceil(points.length / MAX_POINTS);
  const peaks: Point[] = [];
  for (let first = 0; first < points.length; first += run) {
    peaks.push(points.slice(first, first + run).reduce((a, b) => (b[1] > a[1] ? b : a)));
  }
  return peaks;
}
