import { Container, Graphics, GraphicsContext, Text } from "pixi.js";
import { clamp } from "../../rules/wolf/geometry.ts";
import type { WolfMap } from "../../rules/wolf/map.ts";
import { WALL_RADIUS } from "../../rules/wolf/tuning.ts";
import { Walls, withEdges } from "../../rules/wolf/walls.ts";
import { createPixiStage } from "../pixi.ts";
import type { MakePainter } from "./painter.ts";
import { enemyColor, PLAYER_COLORS, playerColor } from "./palette.ts";
import type { Figure, Scene } from "./scene.ts";
import type { Spark } from "./sparks.ts";

/** The view takes in about this many map units squared. */
const SPAN = 760;
const GRID = 40;
const MARGIN = 24;

export const makePainter: MakePainter = async (element, map) => {
  const stage = await createPixiStage(element, "The match from above");
  const walls = new Walls(map);
  const [wolf, soldier] = [wolfShape(), soldierShape()];
  const [sights, effects] = [new Graphics(), new Graphics()];
  const [enemies, players] = [new Container<Graphics>(), new Container<Graphics>()];
  const field = new Container();
  field.addChild(groundOf(map), sights, enemies, players, effects);
  const style = { fontFamily: "system-ui, sans-serif", fontSize: 12, fontWeight: "600" } as const;
  const labels = PLAYER_COLORS.map(
    () =>
      new Text({
        style: { ...style, fill: 0xffffff, stroke: { color: 0x0b0f1a, width: 3 } },
        anchor: { x: 0.5, y: 1 },
      }),
  );
  stage.root.addChild(field, ...labels);

  function follow({ eyes }: Scene): void {
    const { width, height, renderer } = stage;
    if (renderer.screen.width !== width || renderer.screen.height !== height) {
      renderer.resize(width, height);
    }
    const whole = Math.min(width / (map.width + 2 * MARGIN), height / (map.height + 2 * MARGIN));
    const scale = Math.max(whole, Math.sqrt(width * height) / SPAN);
    const centre = (at: number | undefined, extent: number, pixels: number): number => {
      // The player stays clear of the corners, where the HUD is.
      const half = Math.min(extent / 2, pixels / scale / 2 - (scale > whole ? 5 : 1) * MARGIN);
      return clamp(at ?? extent / 2, half, extent - half);
    };
    field.scale.set(scale);
    field.position.set(width / 2, height / 2);
    field.pivot.set(centre(eyes?.x, map.width, width), centre(eyes?.y, map.height, height));
  }

  function drawEffects({ eyes, bullets, readiness }: Scene, sparks: readonly Spark[]): void {
    sights.clear();
    if (eyes?.health) {
      const ray = { x: eyes.x, y: eyes.y, dx: Math.cos(eyes.heading), dy: Math.sin(eyes.heading) };
      const reach = walls.cast(ray);
      sights.moveTo(ray.x, ray.y).lineTo(ray.x + ray.dx * reach, ray.y + ray.dy * reach);
      sights.stroke({
        color: PLAYER_COLORS[eyes.color],
        width: 1.2,
        alpha: readiness < 1 ? 0.2 : 0.65,
      });
      sights.circle(eyes.x, eyes.y, 15).stroke({ color: 0xffffff, width: 1.2, alpha: 0.5 });
    }
    effects.clear();
    for (const { x, y, heading, flown, color } of bullets) {
      const tail = Math.min(flown, 26);
      effects.moveTo(x, y).lineTo(x - Math.cos(heading) * tail, y - Math.sin(heading) * tail);
      effects.stroke({ color: PLAYER_COLORS[color], width: 3, alpha: 0.7, cap: "round" });
      effects.circle(x, y, 2.6).fill(0xfff3c4);
    }
    for (const { x, y, size, color, life } of sparks) {
      effects.rect(x - size, y - size, 2 * size, 2 * size).fill({ color, alpha: life });
    }
  }

  return {
    draw(scene, sparks) {
      follow(scene);
      arrange(enemies, wolf, scene.enemies, (shape, enemy) => {
        shape.tint = enemyColor(enemy);
        shape.scale.set(enemy.growth * (1 + 0.2 * enemy.flash));
      });
      for (const label of labels) label.visible = false;
      arrange(players, soldier, scene.players, (shape, player) => {
        shape.tint = playerColor(player);
        shape.alpha = player.health > 0 ? 1 : 0.45;
        const label = Object.assign(labels[player.color], { text: player.name, visible: true });
        label.position.copyFrom(field.toGlobal({ x: player.x, y: player.y - 16 }));
      });
      drawEffects(scene, sparks);
      stage.renderer.render(stage.root);
    },
    placeAt: (pixel) => field.toLocal(pixel),
    destroy() {
      stage.destroy();
      wolf.destroy();
      soldier.destroy();
    },
  };
};

/** Gives each figure one of the layer's shapes, and hides those left over. */
function arrange<Drawn extends Figure>(
  layer: Container<Graphics>,
  context: GraphicsContext,
  figures: readonly Drawn[],
  dress: (shape: Graphics, figure: Drawn) => void,
): void {
  while (layer.children.length < figures.length) layer.addChild(new Graphics(context));
  layer.children.forEach((shape, index) => {
    const figure = figures[index];
    shape.visible = figure !== undefined;
    if (!figure) return;
    shape.position.set(figure.x, figure.y);
    shape.rotation = figure.heading;
    dress(shape, figure);
  });
}

function groundOf(map: WolfMap): Graphics {
  const { width, height } = map;
  const ground = new Graphics().rect(0, 0, width, height).fill(0x1a2032);
  for (let x = GRID; x < width; x += GRID) ground.moveTo(x, 0).lineTo(x, height);
  for (let y = GRID; y < height; y += GRID) ground.moveTo(0, y).lineTo(width, y);
  ground.stroke({ color: 0x232b42, width: 1 });
  for (const [color, radius] of [
    [0x111624, WALL_RADIUS + 3],
    [0xa9b6d6, WALL_RADIUS],
  ]) {
    for (const [x1, y1, x2, y2] of withEdges(map)) ground.moveTo(x1, y1).lineTo(x2 + 0.01, y2);
    ground.stroke({ color, width: 2 * radius, cap: "round" });
  }
  return ground;
}

// Both shapes look along +x, and are white where they take their owner's colour.
function wolfShape(): GraphicsContext {
  const half = [12, 1.5, 5, 5, 1, 9.5, -10, 10, -6, 5, -9, 0];
  const other = [-6, -5, -10, -10, 1, -9.5, 5, -5, 12, -1.5];
  const shape = new GraphicsContext().poly([...half, ...other]).fill(0xffffff);
  shape.stroke({ color: 0x333333, width: 1, join: "round" });
  for (const side of [1, -1])
    shape.poly([4.5, 2 * side, 0, 2.5 * side, -0.5, 6 * side]).fill(0x111111);
  return shape;
}

function soldierShape(): GraphicsContext {
  const shape = new GraphicsContext().roundRect(4, -2, 13, 4, 1).fill(0xffffff);
  shape.circle(0, 0, 9.5).fill(0xffffff).stroke({ color: 0x333333, width: 1 });
  return shape.circle(1, 0, 5).fill(0x888888);
}
