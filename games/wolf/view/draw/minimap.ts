import { clamp } from "../../rules/geometry.ts";
import type { WolfMap } from "../../rules/map.ts";
import { paint, part } from "../dom.ts";
import { cssColor, enemyColor, playerColor } from "./palette.ts";
import { strokeWalls } from "./plan.ts";
import type { Scene } from "./scene.ts";

const PIXELS = 320;
/** Map units from the middle to the rim. */
const RANGE = 330;
const SCALE = PIXELS / 2 / RANGE;
const MAX_PLAN_PIXELS = 2048;

/** A radar, `turning` to keep the player's heading up. Whoever is out of range shows at its rim. */
export function createMinimap(
  parent: HTMLElement,
  map: WolfMap,
): (scene: Scene, turning: boolean) => void {
  const canvas = Object.assign(part(parent, "canvas", "minimap"), {
    width: PIXELS,
    height: PIXELS,
  });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "Minimap");
  const pen = canvas.getContext("2d")!;
  const scale = Math.min(SCALE, MAX_PLAN_PIXELS / Math.max(map.width, map.height));
  const plan = paint(Math.ceil(map.width * scale), Math.ceil(map.height * scale), (ink) => {
    ink.scale(scale, scale);
    ink.fillStyle = "#ffffff14";
    ink.fillRect(0, 0, map.width, map.height);
    ink.strokeStyle = "#b4c0dc";
    strokeWalls(ink, map, 7);
  });

  return ({ eyes, enemies, players, bullets }, turning) => {
    pen.resetTransform();
    pen.clearRect(0, 0, PIXELS, PIXELS);
    if (!eyes) return;
    pen.translate(PIXELS / 2, PIXELS / 2);
    pen.scale(SCALE, SCALE);
    if (turning) pen.rotate(-eyes.heading - Math.PI / 2);
    pen.drawImage(plan, -eyes.x, -eyes.y, plan.width / scale, plan.height / scale);
    pen.fillStyle = "#ffffff18";
    pen.beginPath();
    pen.moveTo(0, 0);
    pen.arc(0, 0, RANGE, eyes.heading - 0.75, eyes.heading + 0.75);
    pen.fill();

    const place = ({ x, y }: { x: number; y: number }): [number, number, number] => {
      const share = clamp((RANGE - 16) / Math.hypot(x - eyes.x, y - eyes.y), 0, 1);
      return [(x - eyes.x) * share, (y - eyes.y) * share, share < 1 ? 0.65 : 1];
    };
    const dot = (color: string, [x, y, size]: [number, number, number], radius: number): void => {
      pen.fillStyle = color;
      pen.beginPath();
      pen.arc(x, y, radius * size, 0, 2 * Math.PI);
      pen.fill();
    };
    for (const enemy of enemies) dot(cssColor(enemyColor(enemy)), place(enemy), 12);
    for (const bullet of bullets) dot("#fff3c4", place(bullet), 6);
    for (const player of players) {
      const [x, y] = place(player);
      pen.fillStyle = cssColor(playerColor(player));
      pen.beginPath();
      for (const [turn, reach] of ARROW) {
        const heading = player.heading + turn;
        pen.lineTo(x + Math.cos(heading) * reach, y + Math.sin(heading) * reach);
      }
      pen.fill();
    }
  };
}

const ARROW = [
  [0, 26],
  [2.4, 22],
  [Math.PI, 7],
  [-2.4, 22],
];
