import { AdditiveBlending, Group, InstancedMesh, MathUtils, Mesh, MeshBasicMaterial } from "three";
import { MeshLambertMaterial, PerspectiveCamera, PointLight, Scene as Stage3D } from "three";
import { Sprite, SpriteMaterial, Texture, WebGLRenderer, type Material } from "three";
import { clamp, distanceBetween, type Point } from "../../rules/geometry.ts";
import { createStage, prefersReducedMotion } from "roomwright/client";
import { addCast, EYE_HEIGHT } from "./cast.ts";
import { chamber, pistol } from "./models.ts";
import type { MakePainter } from "./painter.ts";
import { blend, PLAYER_COLORS } from "./palette.ts";
import { addScenery, HORIZON, SIGHT } from "./scenery.ts";
import { glowTexture } from "./textures.ts";

const WIDE_ANGLE = MathUtils.degToRad(92);
const MAX_TALL_ANGLE = 96;
const RECOIL_MS = 170;
const LANTERN = 34;
/** Frames slower than this, for a while, cost the picture some of its pixels. */
const SLOW_FRAME_MS = 42;
const SLOW_SPELL_MS = 1200;
const MIN_PIXEL_RATIO = 0.5;

export const makePainter: MakePainter = (element, map) => {
  const stage = createStage(element, "The match through a player's eyes");
  const renderer = new WebGLRenderer({ canvas: stage.canvas, antialias: stage.pixelRatio < 2 });
  renderer.setClearColor(HORIZON);
  const world = new Stage3D();
  const sky = addScenery(world, map);
  const placeCast = addCast(world);

  const camera = new PerspectiveCamera(60, 1, 0.8, 2 * SIGHT);
  camera.rotation.order = "YXZ";
  const lantern = new PointLight(0xffc98f, LANTERN, 260, 0.8);
  lantern.position.set(0, 6, 6);
  const round = new MeshBasicMaterial();
  const flare = new Sprite(
    new SpriteMaterial({ map: glowTexture(), color: 0xffe2a0, blending: AdditiveBlending }),
  );
  flare.position.x = 1.7;
  const steel = new MeshLambertMaterial({ color: 0x606a80, vertexColors: true, flatShading: true });
  const gun = new Group().add(new Mesh(pistol(), steel), new Mesh(chamber(), round), flare);
  gun.rotation.order = "YZX";
  world.add(camera.add(lantern, gun));

  const calm = prefersReducedMotion();
  let pixelRatio = stage.pixelRatio;
  let size = "";
  let [recoil, walked, fallen, slowMs] = [0, 0, 0, 0];
  let last: Point | undefined;

  function fit(deltaMs: number): void {
    slowMs = deltaMs > SLOW_FRAME_MS ? slowMs + Math.min(deltaMs, SLOW_SPELL_MS / 6) : 0;
    if (slowMs > SLOW_SPELL_MS)
      [pixelRatio, slowMs] = [Math.max(MIN_PIXEL_RATIO, pixelRatio * 0.75), 0];
    const { width, height } = stage;
    if (size === `${width} ${height} ${pixelRatio}`) return;
    size = `${width} ${height} ${pixelRatio}`;
    renderer.setDrawingBufferSize(width, height, pixelRatio);
    camera.aspect = width / height;
    const tall = 2 * Math.atan(Math.tan(WIDE_ANGLE / 2) / camera.aspect);
    camera.fov = clamp(MathUtils.radToDeg(tall), 50, MAX_TALL_ANGLE);
    camera.updateProjectionMatrix();
  }

  return {
    draw(scene, sparks, deltaMs) {
      fit(deltaMs);
      const { eyes } = scene;
      recoil = Math.max(0, recoil - deltaMs / RECOIL_MS);
      if (scene.cues.some(({ type, seat }) => type === "fire" && seat === eyes?.seat)) recoil = 1;
      gun.visible = eyes !== undefined && eyes.health > 0;
      if (eyes) {
        walked += calm || !last ? 0 : Math.min(distanceBetween(last, eyes), 10);
        last = eyes;
        fallen = eyes.health > 0 ? 0 : Math.min(1, fallen + (calm ? 1 : deltaMs / 600));
        camera.position.set(eyes.x, EYE_HEIGHT - 11 * fallen, eyes.y);
        camera.rotation.set(0.3 * fallen, -eyes.heading - Math.PI / 2, 0.35 * fallen);
        round.color.setHex(
          scene.readiness < 1 ? 0x14161e : blend(PLAYER_COLORS[eyes.color], 0xffffff, 0.2),
        );
      } else {
        camera.position.set(map.width / 2, 140, map.height);
        camera.rotation.set(-0.4, 0, 0);
      }
      const kick = recoil * recoil;
      const aside = Math.min(1, camera.aspect * 0.6) + 0.05 * Math.sin(walked / 16);
      // It keeps to the foot of the picture, however tall that is.
      const low = 0.2 + 1.4 * Math.tan(MathUtils.degToRad(camera.fov / 2));
      gun.position.set(aside, -low + 0.035 * Math.sin(walked / 8), -3 + 0.45 * kick);
      gun.rotation.set(0, Math.PI / 2 + 0.06, 0.04 + 0.3 * kick);
      flare.scale.setScalar(Math.max(0, 5 * recoil - 2.6));
      lantern.intensity = LANTERN * (1 + (calm ? 0 : 1.2 * kick));
      sky.position.copy(camera.position);
      placeCast(scene, sparks);
      renderer.render(world, camera);
    },
    destroy() {
      world.traverse((object) => {
        if (!(object instanceof Mesh || object instanceof Sprite)) return;
        const material = object.material as Material;
        for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
        material.dispose();
        object.geometry.dispose();
        if (object instanceof InstancedMesh) object.dispose();
      });
      renderer.dispose();
      stage.destroy();
    },
  };
};
