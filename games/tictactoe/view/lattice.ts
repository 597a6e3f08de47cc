import { BoxGeometry, BufferGeometry, DoubleSide, EdgesGeometry, Group } from "three";
import { InstancedMesh, LineBasicMaterial, LineSegments, Matrix4, Mesh } from "three";
import { MeshBasicMaterial, PlaneGeometry, SphereGeometry, Vector3 } from "three";
import { pointOf } from "../rules/cube.ts";

/** A grey that reads on a light page and on a dark one. */
const WIRE = 0x7d8aa5;
const DOT_RADIUS = 0.04;
/** The room between spread layers, in cells for each cell of the cube's edge. */
const GAP = 0.26;

/** The wire grid. A cell is one unit wide; the game's z points up, and its y away from the eye. */
export class Lattice extends Group {
  readonly size: number;
  /** From 0, a closed cube, to 1, with the layers apart. */
  #spread = 0;
  readonly #layers: Group[];
  readonly #outline: LineSegments;
  readonly #floor: Mesh<PlaneGeometry, MeshBasicMaterial>;
  /** The wires between one floor and the next, which fade as the layers part. */
  readonly #uprights = wireMaterial(0.16);
  readonly #frame = wireMaterial(0.85);

  constructor(size: number) {
    super();
    this.size = size;
    // A larger cube has more wires in front of each other.
    const floorWire = wireMaterial(Math.min(0.42, 1.7 / size));
    const half = size / 2;
    const marks = Array.from({ length: size + 1 }, (_, i) => i - half);
    const floor = wires(
      marks.flatMap((at) => [at, 0, -half, at, 0, half, -half, 0, at, half, 0, at]),
    );
    const uprights = wires(marks.flatMap((x) => marks.flatMap((z) => [x, 0, z, x, 1, z])));
    const dot = new SphereGeometry(DOT_RADIUS, 8, 6);
    const dotMaterial = new MeshBasicMaterial({ color: WIRE });
    this.#layers = Array.from({ length: size }, () => {
      const dots = new InstancedMesh(dot, dotMaterial, size * size);
      for (let cell = 0; cell < size * size; cell++) {
        const { x, z } = this.centreOf(cell);
        dots.setMatrixAt(cell, new Matrix4().makeTranslation(x, 0.5, z));
      }
      const lines = [
        new LineSegments(floor, floorWire),
        new LineSegments(uprights, this.#uprights),
      ];
      return new Group().add(...lines, dots);
    });
    const lid = new LineSegments(floor, this.#uprights);
    lid.position.y = 1;
    this.#layers[size - 1].add(lid);
    this.#outline = new LineSegments(
      new EdgesGeometry(new BoxGeometry(size, 1, size)),
      this.#frame,
    );
    this.#floor = new Mesh(
      new PlaneGeometry(size, size).rotateX(-Math.PI / 2),
      new MeshBasicMaterial({
        transparent: true,
        opacity: 0.12,
        depthWrite: false,
        side: DoubleSide,
      }),
    );
    this.add(...this.#layers, this.#outline);
    this.spread = 0;
  }

  get spread(): number {
    return this.#spread;
  }

  set spread(value: number) {
    this.#spread = value;
    this.#layers.forEach((layer, z) => (layer.position.y = this.#heightOf(z) - 0.5));
    this.#outline.scale.y = this.height;
    this.#uprights.opacity = (0.75 / this.size) * (1 - value);
    this.#frame.opacity = 0.85 - 0.6 * value;
  }

  get height(): number {
    return 2 * this.#heightOf(this.size - 1) + 1;
  }

  centreOf(cell: number): Vector3 {
    const { x, y, z } = pointOf(this.size, cell);
    const middle = (this.size - 1) / 2;
    return new Vector3(x - middle, this.#heightOf(z), middle - y);
  }

  /** Tints the floor of one layer, which tells the depth of a cursor above it. */
  tint(layer: number, color: string | undefined): void {
    this.#floor.visible = color !== undefined;
    if (color !== undefined) this.#floor.material.color.set(color);
    this.#layers[layer].add(this.#floor);
  }

  #heightOf(layer: number): number {
    return (layer - (this.size - 1) / 2) * (1 + GAP * this.size * this.#spread);
  }
}

function wireMaterial(opacity: number): LineBasicMaterial {
  return new LineBasicMaterial({ color: WIRE, transparent: true, opacity, depthWrite: false });
}

/** Six numbers for each wire: its two ends. */
function wires(numbers: number[]): BufferGeometry {
  const ends = Array.from({ length: numbers.length / 3 }, (_, i) =>
    new Vector3().fromArray(numbers, 3 * i),
  );
  return new BufferGeometry().setFromPoints(ends);
}
