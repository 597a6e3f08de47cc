// In three dimensions a map's x stays x, its y becomes z, and y is up.
import {
  BackSide,
  BoxGeometry,
  CircleGeometry,
  CylinderGeometry,
  DirectionalLight,
  Fog,
} from "three";
import { HemisphereLight, InstancedMesh, Matrix4, Mesh, MeshBasicMaterial } from "three";
import { MeshLambertMaterial, PlaneGeometry, type BufferGeometry, type Scene } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Wall, WolfMap } from "../../rules/map.ts";
import { WALL_RADIUS } from "../../rules/tuning.ts";
import { withEdges } from "../../rules/walls.ts";
import { BRICKS, FLAGSTONES, FLOOR_TILE } from "./surfaces.ts";
import { shadeTexture, skyTexture, stoneTexture } from "./textures.ts";

export const HORIZON = "#0e1426";
const ZENITH = "#05070f";
export const SIGHT = 1100;
const WALL_HEIGHT = 42;
const WALL_TILE = 56;

/** Adds what never moves, and returns the sky, which must be kept around the camera. */
export function addScenery(stage: Scene, map: WolfMap): Mesh {
  stage.fog = new Fog(HORIZON, 60, SIGHT * 0.85);
  const moon = new DirectionalLight(0xbccbff, 1.5);
  moon.position.set(0.81, 0.6, 0.59);
  stage.add(new HemisphereLight(0xa9b9f0, 0x5a4c48, 1.5), moon);

  const walls = withEdges(map);
  const stone = new MeshLambertMaterial({ map: stoneTexture(BRICKS) });
  stage.add(new Mesh(mergeGeometries(walls.map(slabOf)), stone), postsOf(walls), floorOf(map));

  const radius = SIGHT * 0.95;
  const height = (2 * Math.PI * radius * 768) / 4096;
  const sky = new Mesh(
    new CylinderGeometry(radius, radius, height, 32, 1, true).translate(0, height / 2, 0),
    new MeshBasicMaterial({ map: skyTexture(HORIZON, ZENITH), side: BackSide, fog: false }),
  );
  const lid = new CircleGeometry(radius, 32).rotateX(Math.PI / 2).translate(0, height, 0);
  stage.add(sky.add(new Mesh(lid, new MeshBasicMaterial({ color: ZENITH, fog: false }))));
  return sky;
}

function slabOf([x1, y1, x2, y2]: Wall): BufferGeometry {
  const length = Math.hypot(x2 - x1, y2 - y1);
  const slab = new BoxGeometry(length, WALL_HEIGHT, 2 * WALL_RADIUS);
  const { uv, position } = slab.attributes;
  for (let i = 0; i < uv.count; i++) uv.setX(i, position.getX(i) / WALL_TILE);
  slab.rotateY(-Math.atan2(y2 - y1, x2 - x1));
  return slab.translate((x1 + x2) / 2, WALL_HEIGHT / 2, (y1 + y2) / 2);
}

/** A post at each end of a wall, which hides the joint at any angle. */
function postsOf(walls: readonly Wall[]): InstancedMesh {
  const ends = new Map<string, number[]>();
  for (const end of walls.flatMap((wall) => [wall.slice(0, 2), wall.slice(2)])) {
    ends.set(end.join(), end);
  }
  const radius = WALL_RADIUS + 0.7;
  const shape = mergeGeometries([
    new CylinderGeometry(radius, radius, WALL_HEIGHT, 8, 1, true).translate(0, WALL_HEIGHT / 2, 0),
    new CylinderGeometry(radius - 1, radius + 1, 3, 8).translate(0, WALL_HEIGHT + 1, 0),
  ]);
  const material = new MeshLambertMaterial({ color: 0x565c70, flatShading: true });
  const posts = new InstancedMesh(shape, material, ends.size);
  [...ends.values()].forEach(([x, y], index) => {
    posts.setMatrixAt(index, new Matrix4().makeTranslation(x, 0, y));
  });
  return posts;
}

function floorOf(map: WolfMap): Mesh {
  const { width, height } = map;
  const plane = new PlaneGeometry(width, height).rotateX(-Math.PI / 2);
  plane.translate(width / 2, 0, height / 2).setAttribute("uv1", plane.attributes.uv);
  const flags = stoneTexture(FLAGSTONES);
  flags.repeat.set(width / FLOOR_TILE, height / FLOOR_TILE);
  return new Mesh(plane, new MeshLambertMaterial({ map: flags, aoMap: shadeTexture(map) }));
}
