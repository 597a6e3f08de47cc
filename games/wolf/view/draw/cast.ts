import { AdditiveBlending, BoxGeometry, Color, DynamicDrawUsage, InstancedMesh } from "three";
import { Matrix4, MeshBasicMaterial, MeshLambertMaterial, Object3D, PlaneGeometry } from "three";
import { Mesh, Sprite, SpriteMaterial, type BufferGeometry, type Material } from "three";
import { clamp, distanceBetween, type Point } from "../../rules/geometry.ts";
import { COLORS, MAX_ENEMIES } from "../../rules/tuning.ts";
import { HIP_HEIGHT, soldier, wolfBody, wolfEyes, wolfLegs } from "./models.ts";
import { blend, enemyColor, PLAYER_COLORS, playerColor } from "./palette.ts";
import type { DrawnEnemy, DrawnPlayer, Scene } from "./scene.ts";
import { MAX_SPARKS, type Spark } from "./sparks.ts";
import { glowTexture, nameTexture } from "./textures.ts";

export const EYE_HEIGHT = 17;
const BULLET_HEIGHT = 15.5;
const STRIDE = 4.2;
/** A teammate fades out between these distances from the eyes, so as not to fill the picture. */
const SOLID_FROM = 48;
const GONE_AT = 22;

const pose = new Object3D();
pose.rotation.order = "YZX";
const joint = new Matrix4();
const tint = new Color();

/** Many copies of one shape in one draw call, listed anew for each frame. */
class Batch extends InstancedMesh {
  constructor(parent: Object3D, shape: BufferGeometry, material: Material, most: number) {
    super(shape, material, most);
    this.frustumCulled = false;
    this.instanceMatrix.setUsage(DynamicDrawUsage);
    this.setColorAt(0, tint);
    parent.add(this);
  }

  restart(): void {
    this.count = 0;
    this.instanceMatrix.needsUpdate = this.instanceColor!.needsUpdate = true;
  }

  put(matrix: Matrix4, color: number): void {
    this.setMatrixAt(this.count, matrix);
    this.setColorAt(this.count++, tint.setHex(color));
  }
}

function placed(
  at: { x: number; y: number },
  height: number,
  size: number,
  heading = 0,
  pitch = 0,
): Matrix4 {
  pose.position.set(at.x, height, at.y);
  pose.rotation.set(0, -heading, pitch);
  pose.scale.setScalar(size);
  pose.updateMatrix();
  return pose.matrix;
}

/** Adds all that moves, and returns the function that places it for a frame. */
export function addCast(stage: Object3D): (scene: Scene, sparks: readonly Spark[]) => void {
  const glow = glowTexture();
  const skin = new MeshLambertMaterial({ vertexColors: true, flatShading: true });
  const shining = new MeshBasicMaterial({ vertexColors: true, fog: false });
  const plain = new MeshBasicMaterial();
  const dark = new MeshBasicMaterial({ map: glow, transparent: true, depthWrite: false });
  const patch = new PlaneGeometry(34, 30).rotateX(-Math.PI / 2);
  const batches = {
    bodies: new Batch(stage, wolfBody(), skin, MAX_ENEMIES),
    eyes: new Batch(stage, wolfEyes(), shining, MAX_ENEMIES),
    legs: new Batch(stage, wolfLegs(), skin, 2 * MAX_ENEMIES),
    shadows: new Batch(stage, patch, dark, MAX_ENEMIES + COLORS.length),
    tracers: new Batch(
      stage,
      new BoxGeometry(12, 0.5, 0.5).translate(-6, 0, 0),
      plain,
      COLORS.length,
    ),
    sparks: new Batch(stage, new BoxGeometry(), plain, MAX_SPARKS),
  };
  const sprites = (make: (color: number) => SpriteMaterial): Sprite[] =>
    PLAYER_COLORS.map((color) => new Sprite(make(color)));
  const halos = sprites(
    (color) =>
      new SpriteMaterial({
        map: glow,
        color: blend(color, 0xffffff, 0.5),
        blending: AdditiveBlending,
        fog: false,
      }),
  );
  // Names show through walls, so that a team can find each other.
  const labels = sprites(
    () => new SpriteMaterial({ depthTest: false, fog: false, sizeAttenuation: false }),
  );
  const uniform = soldier();
  const soldiers = PLAYER_COLORS.map(() => {
    const mesh = new Mesh(uniform, Object.assign(skin.clone(), { transparent: true }));
    // After the shadows and the halos, which show through it.
    return Object.assign(mesh, { matrixAutoUpdate: false, renderOrder: 1 });
  });
  for (const label of labels) label.renderOrder = 2;
  stage.add(...soldiers, ...halos, ...labels);

  function putEnemy(enemy: DrawnEnemy): void {
    const gait = enemy.walked / STRIDE;
    const color = enemyColor(enemy);
    batches.shadows.put(placed(enemy, 0.3, enemy.growth, enemy.heading), 0);
    const pitch = 0.07 * Math.cos(gait) + 0.3 * enemy.flash;
    const body = placed(enemy, 0.7 * Math.sin(gait), enemy.growth, enemy.heading, pitch);
    batches.bodies.put(body, color);
    batches.eyes.put(body, 0xffe97a);
    for (const end of [1, -1]) {
      joint.makeRotationZ(0.6 * end * Math.sin(gait)).setPosition(end * 5 - 2, HIP_HEIGHT, 0);
      batches.legs.put(joint.premultiply(body), color);
    }
  }

  function putPlayer(player: DrawnPlayer, eyes: Point | undefined): void {
    const fallen = player.health === 0;
    const body = placed(player, fallen ? 4 : 0, 1, player.heading, fallen ? Math.PI / 2 : 0);
    const away = eyes ? distanceBetween(player, eyes) : Infinity;
    const mesh = soldiers[player.color];
    mesh.matrix.copy(body);
    mesh.material.color.setHex(playerColor(player));
    mesh.material.opacity = clamp((away - GONE_AT) / (SOLID_FROM - GONE_AT), 0, 1);
    mesh.visible = away > GONE_AT;
    batches.shadows.put(placed(player, 0.3, 0.8), 0);
    const label = labels[player.color];
    if (label.name !== player.name) {
      label.name = player.name;
      label.material.map?.dispose();
      Object.assign(label.material, { map: nameTexture(player.name), needsUpdate: true });
    }
    label.visible = mesh.visible && !fallen && player.name !== "";
    label.center.set(0.5, 0);
    label.scale.set(0.48, 0.06, 1);
    label.position.set(player.x, 26, player.y);
  }

  return (scene, sparks) => {
    for (const batch of Object.values(batches)) batch.restart();
    for (const each of [...soldiers, ...halos, ...labels]) each.visible = false;
    for (const enemy of scene.enemies) putEnemy(enemy);
    for (const player of scene.players) if (player !== scene.eyes) putPlayer(player, scene.eyes);
    for (const bullet of scene.bullets) {
      if (bullet.flown < 14) continue;
      batches.tracers.put(placed(bullet, BULLET_HEIGHT, 1, bullet.heading), 0xfff3c4);
      const halo = halos[bullet.color];
      halo.visible = true;
      halo.position.set(bullet.x, BULLET_HEIGHT, bullet.y);
      halo.scale.setScalar(Math.min(9, bullet.flown / 10));
    }
    for (const spark of sparks) {
      const size = spark.size * Math.min(1, 3 * spark.life);
      batches.sparks.put(
        placed(spark, spark.height, size, spark.vx, spark.height / 3),
        spark.color,
      );
    }
  };
}
