// Every model stands on y = 0, looks along +x, and about fills the circle that bullets hit.
import { BoxGeometry, CapsuleGeometry, ConeGeometry, CylinderGeometry } from "three";
import { Float32BufferAttribute, IcosahedronGeometry, type BufferGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** Joins parts, each with a shade from 0 to 1 that multiplies the model's colour. */
function assemble(parts: [shape: BufferGeometry, shade: number][]): BufferGeometry {
  return mergeGeometries(
    parts.map(([shape, shade]) => {
      const flat = shape.index ? shape.toNonIndexed() : shape;
      const shades = new Float32Array(3 * flat.attributes.position.count).fill(shade);
      return flat.setAttribute("color", new Float32BufferAttribute(shades, 3));
    }),
  );
}

function lump(x: number, y: number, z: number): BufferGeometry {
  return new IcosahedronGeometry(1, 0).scale(x, y, z);
}

function bothSides(
  make: (side: number) => BufferGeometry,
  shade: number,
): [BufferGeometry, number][] {
  return [-1, 1].map((side) => [make(side), shade]);
}

/** A cylinder that lies along x, with its first radius in front. */
function barrel(front: number, back: number, length: number, sides: number): BufferGeometry {
  return new CylinderGeometry(front, back, length, sides).rotateZ(-Math.PI / 2);
}

export const HIP_HEIGHT = 10;

export function wolfBody(): BufferGeometry {
  return assemble([
    [lump(7.5, 7.5, 9).translate(0.5, 13.5, 0), 0.7],
    [lump(7.5, 5, 6).translate(-5.5, 12, 0), 0.55],
    [lump(4.8, 4.6, 5.4).translate(6, 16.5, 0), 1],
    [barrel(1.3, 2.5, 5.5, 5).translate(11, 15.4, 0), 0.85],
    [barrel(0.8, 1.8, 4.5, 4).rotateZ(-0.45).translate(10, 12.7, 0), 0.4],
    [lump(1, 0.9, 1.2).translate(13.8, 15.9, 0), 0.02],
    [barrel(2, 0.3, 8, 4).rotateZ(-0.6).translate(-13, 15, 0), 0.7],
    ...bothSides(
      (side) => new ConeGeometry(1.9, 5.5, 4).rotateX(side * 0.3).translate(5, 22, side * 3),
      0.6,
    ),
  ]);
}

/** Eyes and fangs, which shine by themselves. */
export function wolfEyes(): BufferGeometry {
  return assemble([
    ...bothSides(
      (side) => new BoxGeometry(1.2, 0.8, 2).rotateX(-side * 0.45).translate(9.5, 18, side * 2.2),
      1,
    ),
    ...bothSides(
      (side) => new ConeGeometry(0.35, 1.6, 3).rotateX(Math.PI).translate(12.6, 13.6, side * 0.9),
      0.7,
    ),
  ]);
}

/** A pair of legs that hangs from the origin. */
export function wolfLegs(): BufferGeometry {
  const leg = (side: number): BufferGeometry =>
    new CylinderGeometry(2.3, 1.1, HIP_HEIGHT + 1, 4).translate(
      0,
      0.5 - HIP_HEIGHT / 2,
      side * 4.2,
    );
  return assemble(bothSides(leg, 0.4));
}

export function soldier(): BufferGeometry {
  return assemble([
    [new CapsuleGeometry(5, 4, 3, 8).scale(0.85, 1, 1.2).translate(0, 11, 0), 0.8],
    [new IcosahedronGeometry(3.9, 1).translate(0.4, 20, 0), 1],
    [new BoxGeometry(2.6, 1.7, 5.2).translate(3, 20.2, 0), 0.02],
    [new BoxGeometry(3.5, 7, 7).translate(-5, 12.5, 0), 0.25],
    [barrel(0.8, 1.3, 11, 6).translate(7, 13, 3.5), 0.06],
    ...bothSides((side) => lump(2.8, 2.8, 2.8).translate(0.5, 14.5, side * 6.2), 1),
    ...bothSides((side) => new BoxGeometry(3.6, 7, 3.2).translate(0, 3.5, side * 2.6), 0.25),
  ]);
}

/** The gun in the player's own hand, with its muzzle at x = 1.5. */
export function pistol(): BufferGeometry {
  return assemble([
    [barrel(0.13, 0.15, 1.6, 8).translate(0.7, 0, 0), 0.55],
    [barrel(0.19, 0.19, 0.2, 8).translate(1.42, 0, 0), 0.9],
    [new BoxGeometry(1.3, 0.16, 0.2).translate(0.55, -0.18, 0), 0.3],
    [new BoxGeometry(0.1, 0.14, 0.04).translate(1.4, 0.24, 0), 1],
    [barrel(0.27, 0.27, 0.14, 8).translate(0.1, -0.03, 0), 0.8],
    [barrel(0.27, 0.22, 0.3, 8).translate(-0.6, -0.03, 0), 0.5],
    [new BoxGeometry(0.7, 0.07, 0.12).translate(-0.25, 0.24, 0), 0.8],
    [new BoxGeometry(0.42, 1.2, 0.3).rotateZ(-0.3).translate(-0.75, -0.65, 0), 0.16],
  ]);
}

/** The pistol's one round, which glows while it is there to be fired. */
export function chamber(): BufferGeometry {
  return barrel(0.21, 0.21, 0.5, 8).translate(-0.22, -0.03, 0);
}
