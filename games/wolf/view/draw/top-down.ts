import { Container, Graphics, GraphicsContext, Sprite, Text, Texture } from "pixi.js";
import { clamp } from "../../rules/geometry.ts";
import { Walls } from "../../rules/walls.ts";
import { createPixiStage } from "roomwright/pixi";
import { pageFont } from "../dom.ts";
import { groundOf, wallsOf } from "./ground.ts";
import { stackLabels } from "../labels.ts";
import type { MakePainter } from "./painter.ts";
import { blend, enemyColor, PLAYER_COLORS, playerColor } from "./palette.ts";
import type { Figure, Scene } from "./scene.ts";
import type { Spark } from "./sparks.ts";
import { paintGlow } from "./surfaces.ts";

/** The view takes in about this many map units squared. */
const SPAN = 760;
const MARGIN = 24;
/** The share of the view that lies beyond the player at least, since the HUD is at its edges. */
const CLEAR = 0.3;
const LANTERN_SPAN = 300;

export const makePainter: MakePainter = async (element, map) => {
  const stage = await createPixiStage(element, "The match from above");
  const walls = new Walls(map);
  const [wolf, soldier] = [wolfShape(), soldierShape()];
  const [sights, effects] = [new Graphics(), new Graphics()];
  const [enemies, players] = [new Container<Graphics>(), new Container<Graphics>()];
  const glow = Texture.from(paintGlow(), true);
  const lantern = new Sprite({ texture: glow, anchor: 0.5, tint: 0xffc98f, alpha: 0.16 });
  lantern.setSize(LANTERN_SPAN);
  const field = new Container();
  field.addChild(groundOf(map), lantern, wallsOf(map), sights, enemies, players, effects);
  const style = { fontFamily: pageFont(), fontSize: 12, fontWeight: "600" } as const;
  const labels = PLAYER_COLORS.map(
    (color) =>
      new Text({
        style: {
          ...style,
          fill: blend(color, 0xffffff, 0.6),
          stroke: { color: 0x0b0f1a, width: 3 },
        },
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
      const half =
        scale > whole ? Math.min(extent / 2, ((0.5 - CLEAR) * pixels) / scale) : extent / 2;
      return clamp(at ?? extent / 2, half, extent - half);
    };
    field.scale.set(scale);
    field.position.set(width / 2, height / 2);
    field.pivot.set(centre(eyes?.x, map.width, width), centre(eyes?.y, map.height, height));
  }

  function drawEffects({ eyes, bullets, readiness }: Scene, sparks: readonly Spark[]): void {
    sights.clear();
    lantern.visible = Boolean(eyes?.health);
    if (eyes?.health) {
      lantern.position.set(eyes.x, eyes.y);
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
        if (scene.playing && player === scene.eyes) return;
        const label = Object.assign(labels[player.color], { text: player.name, visible: true });
        label.position.copyFrom(field.toGlobal({ x: player.x, y: player.y - 16 }));
      });
      stackLabels(labels.filter(({ visible }) => visible));
      drawEffects(scene, sparks);
      stage.renderer.render(stage.root);
    },
    placeAt: (pixel) => field.toLocal(pixel),
    destroy() {
      stage.destroy();
      glow.destroy(true);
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

// Both shapes look along +x, and are white where they take their owner's colour.
function wolfShape(): GraphicsContext {
  const shape = new GraphicsContext();
  const mirrored = (color: number, half: number[][]): void => {
    const other = half.map(([x, y]) => [x, -y]).reverse();
    shape.poly([...half, ...other].flat()).fill(color);
    shape.stroke({ color: 0x222222, width: 0.8, join: "round" });
  };
  shape.ellipse(-2, 0, 14, 10).fill({ color: 0x000000, alpha: 0.25 });
  // Tail, legs, body and head.
  mirrored(0xaaaaaa, [
    [-8, 1],
    [-13, 2.8],
    [-19, 0],
  ]);
  mirrored(0x999999, [
    [0, 4],
    [3, 9],
    [-3, 6],
    [-6, 5],
    [-12, 8.5],
    [-9, 3],
  ]);
  mirrored(0xcccccc, [
    [4, 4],
    [0, 7],
    [-5, 4.8],
    [-9, 4.8],
    [-11, 1.5],
  ]);
  mirrored(0xffffff, [
    [13, 1.3],
    [8, 3],
    [5, 5.5],
    [-0.5, 6.5],
    [1.5, 2.5],
  ]);
  for (const side of [1, -1])
    shape.poly([8, 1.2 * side, 5, 1.6 * side, 5, 3.6 * side]).fill(0x111111);
  return shape;
}

function soldierShape(): GraphicsContext {
  const shape = new GraphicsContext().roundRect(4, -2, 13, 4, 1).fill(0xffffff);
  shape.circle(0, 0, 9.5).fill(0xffffff).stroke({ color: 0x333333, width: 1 });
  return shape.circle(1, 0, 5).fill(0x888888);
}
