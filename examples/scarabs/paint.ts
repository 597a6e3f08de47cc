import { seatName, type ShownMatch } from "roomwright/client";
import { BALL_RADIUS, BEETLE_RADIUS, DEPTH, LENGTH, MOUTH, WALL, WIDTH } from "./court.ts";
import { FLICK_TICKS, REACH, wayOf, type Beetle, type Team, type World } from "./rules.ts";

const [INK, SAND, LINE, STONE, GOLD] = ["#2a1a12", "#e9cb94", "#d8b475", "#a8743c", "#f6cf6b"];
const SHELLS = { lapis: "#1f56b5", carnelian: "#c23b22" };
const MARGIN = 0.7;
/** So that the names of beetles which stand in a row stay apart. */
const NAME_WIDTH = 2.3;

export const colorOf = (team: Team | null | undefined) => (team ? SHELLS[team] : "#6f6257");
/** On a screen that is taller than wide, the court's x points up. */
export const isUpright = ({ width, height }: { width: number; height: number }) => height > width;

/** Where a beetle was last drawn, which way it faces, and how far it has walked. */
interface Gait {
  x: number;
  y: number;
  facing: number;
  walked: number;
}

/** Gives the function that draws one frame. */
export function painter(canvas: HTMLCanvasElement, match: Pick<ShownMatch, "seat" | "seats">) {
  const pen = canvas.getContext("2d")!;
  const gaits: Gait[] = [];

  function disc(x: number, y: number, radius: number, fill?: string, stroke?: string) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    if (fill) pen.fillStyle = fill;
    if (fill) pen.fill();
    if (stroke) pen.strokeStyle = stroke;
    if (stroke) pen.stroke();
  }

  function line(color: string, ...points: [x: number, y: number][]) {
    pen.strokeStyle = color;
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.stroke();
  }

  function drawCourt() {
    const outline = new Path2D(`M${WALL.map(({ x, y }) => `${x} ${y}`).join("L")}Z`);
    Object.assign(pen, { strokeStyle: STONE, lineWidth: 0.7, fillStyle: SAND });
    pen.stroke(outline);
    pen.fill(outline);
    for (const team of ["lapis", "carnelian"] as const) {
      pen.fillStyle = `${SHELLS[team]}b0`;
      pen.fillRect(-wayOf(team) * LENGTH, -MOUTH, -wayOf(team) * (DEPTH - LENGTH), 2 * MOUTH);
    }
    pen.lineWidth = 0.12;
    line(LINE, [0, -WIDTH], [0, WIDTH]);
    disc(0, 0, 2, SAND, LINE);
    for (let ray = 0; ray < 24; ray++) {
      const [x, y] = [Math.cos((ray * Math.PI) / 12), Math.sin((ray * Math.PI) / 12)];
      const end = ray % 2 ? 2.7 : 3.2;
      line(LINE, [2.35 * x, 2.35 * y], [end * x, end * y]);
    }
  }

  function gaitOf({ x, y, team }: Beetle, seat: number): Gait {
    const gait = (gaits[seat] ??= { x, y, facing: -Math.PI / 2, walked: 0 });
    const far = Math.hypot(x - gait.x, y - gait.y);
    const turn = Math.atan2(y - gait.y, x - gait.x) - gait.facing;
    if (far > 1) gait.facing = wayOf(team) > 0 ? 0 : Math.PI;
    else gait.facing += Math.atan2(Math.sin(turn), Math.cos(turn)) * Math.min(1, 3 * far);
    return Object.assign(gait, { x, y, walked: gait.walked + far });
  }

  function drawBeetle(beetle: Beetle, seat: number) {
    const { facing, walked } = gaitOf(beetle, seat);
    const { x, y, rest } = beetle;
    pen.save();
    pen.translate(x, y);
    pen.lineWidth = 0.08;
    if (seat === match.seat) disc(0, 0, REACH - BALL_RADIUS, "#fff5", "#fff");
    const burst = rest / FLICK_TICKS;
    if (burst > 0.5) disc(0, 0, 2 - burst, `rgb(255 178 30 / ${burst - 0.4})`);
    pen.rotate(facing);
    pen.scale(BEETLE_RADIUS, BEETLE_RADIUS);
    pen.lineWidth = 0.13;
    for (const side of [-1, 1]) {
      for (const leg of [-1, 0, 1]) {
        const swing = 0.2 * Math.sin(5 * walked) * side * (leg === 0 ? -1 : 1);
        line(
          INK,
          [0.3 * leg, 0],
          [0.55 * leg + swing / 2, side],
          [0.85 * leg + swing, 1.15 * side],
        );
      }
    }
    disc(0.66, 0, 0.38, INK);
    disc(-0.1, 0, 0.86, colorOf(beetle.team), INK);
    disc(-0.3, -0.35, 0.22, "#fff3");
    pen.lineWidth = 0.08;
    line(GOLD, [-0.88, 0], [0.25, 0]);
    line(GOLD, [0.18, -0.72], [0.28, 0], [0.18, 0.72]);
    pen.restore();
  }

  return ({ ball, beetles }: World) => {
    const { width, height } = canvas;
    const [long, short] = [Math.max(width, height), Math.min(width, height)];
    const zoom = Math.min(long / (DEPTH + MARGIN), short / (WIDTH + MARGIN)) / 2;
    pen.reset();
    pen.setTransform(zoom, 0, 0, zoom, width / 2, height / 2);
    if (isUpright(canvas)) pen.rotate(-Math.PI / 2);
    pen.lineJoin = pen.lineCap = "round";
    drawCourt();
    beetles.forEach(drawBeetle);
    pen.lineWidth = 0.08;
    disc(ball.x, ball.y, BALL_RADIUS, "#ffb21e", "#8a4a0b");
    disc(ball.x, ball.y, BALL_RADIUS / 2.4, "#fff1b8");

    const toScreen = pen.getTransform();
    pen.resetTransform();
    pen.font = `600 ${Math.max(0.42 * zoom, (11 * width) / canvas.clientWidth)}px system-ui, sans-serif`;
    Object.assign(pen, { textAlign: "center", textBaseline: "top", fillStyle: INK });
    beetles.forEach(({ x, y }, seat) => {
      const at = toScreen.transformPoint({ x, y });
      pen.fillText(seatName(match, seat, 9), at.x, at.y + 1.3 * zoom, NAME_WIDTH * zoom);
    });
  };
}
