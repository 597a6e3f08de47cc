import { CylinderGeometry, Group, Mesh, MeshBasicMaterial, MeshMatcapMaterial } from "three";
import { MathUtils, SphereGeometry, Sprite, SpriteMaterial, Vector3 } from "three";
import type { Seat } from "roomwright";
import { prefersReducedMotion, seatColor } from "roomwright/client";
import type { Lattice } from "./lattice.ts";
import type { Picture } from "./picture.ts";
import { bubbleTexture, markTexture, ringTexture } from "./textures.ts";

/** As shares of a cell's width. */
export const MARK_WIDTH = 0.6;
const CURSOR_WIDTH = 0.8;
/** The other marks shrink to this, so that none hides a winning line. */
const BYSTANDER_WIDTH = 0.36;

const GROW_MS = 320;
const BEAM_MS = 700;
const REFUSAL_MS = 600;
const CURSOR_EASE_MS = 45;
const REFUSAL_COLOR = "#ff4545";
const UP = new Vector3(0, 1, 0);

/** All that is drawn in the lattice: marks, the cursor, rings, and the beam of a winning line. */
export class Pieces extends Group {
  readonly #lattice: Lattice;
  readonly #ball = new SphereGeometry(0.5, 32, 20);
  readonly #rod = new CylinderGeometry(0.5, 0.5, 1, 12);
  readonly #ring = new SpriteMaterial({ map: ringTexture(), depthWrite: false });
  readonly #beam = new MeshBasicMaterial();
  readonly #guide = new MeshBasicMaterial({ transparent: true, opacity: 0.55, depthWrite: false });
  /** For each seat, as usual and dimmed behind a winning line. */
  readonly #paints: MeshMatcapMaterial[][] = [];
  readonly #cursor: Mesh<SphereGeometry, MeshMatcapMaterial>;
  readonly #guides = [0, 1, 2].map(() => new Mesh(this.#rod, this.#guide));
  readonly #alarm = new Sprite(this.#ring.clone());
  readonly #marks = new Map<number, Mesh>();
  readonly #rings = new Group();
  readonly #beams = new Group();
  #picture: Picture | undefined;
  #sinceMarkMs = Infinity;
  #refusal = { cell: 0, sinceMs: Infinity };

  constructor(lattice: Lattice) {
    super();
    this.#lattice = lattice;
    const bubble = { matcap: bubbleTexture(), transparent: true, depthWrite: false };
    this.#cursor = new Mesh(this.#ball, new MeshMatcapMaterial(bubble));
    this.#cursor.scale.setScalar(CURSOR_WIDTH);
    this.#alarm.material.color.set(REFUSAL_COLOR);
    this.#alarm.material.depthTest = false;
    this.add(this.#cursor, ...this.#guides, this.#alarm, this.#rings, this.#beams);
  }

  /** `played` says that the last mark is new, and so is to grow in. */
  show(picture: Picture, played: boolean): void {
    const { cells, last, won, cursor, seat } = picture;
    if (!this.#picture) this.#cursor.position.copy(this.#lattice.centreOf(cursor));
    this.#picture = picture;
    if (played && !prefersReducedMotion()) this.#sinceMarkMs = 0;

    const winning = won.flat();
    cells.forEach((mark, cell) => {
      const mesh = this.#marks.get(cell) ?? (mark > 0 ? new Mesh(this.#ball) : undefined);
      if (!mesh) return;
      if (mark === 0) return void (this.#marks.delete(cell) && this.remove(mesh));
      mesh.material = this.#paintOf(mark - 1, won.length > 0 && !winning.includes(cell));
      if (!mesh.parent) this.add(mesh);
      this.#marks.set(cell, mesh);
    });
    this.#rings.clear();
    for (const cell of new Set(last < 0 ? [] : [last, ...winning])) {
      this.#rings.add(Object.assign(new Sprite(this.#ring), { userData: { cell } }));
    }
    this.#beams.clear();
    for (const _ of won) this.#beams.add(new Mesh(this.#rod, this.#beam));
    if (won.length > 0) this.#beam.color.set(seatColor(cells[last] - 1));
    for (const part of [this.#cursor, ...this.#guides]) part.visible = seat !== undefined;
  }

  refuse(cell: number): void {
    this.#refusal = { cell, sinceMs: 0 };
  }

  /** Puts everything in its place, and says whether anything is still on its way. */
  advance(deltaMs: number): boolean {
    if (!this.#picture) return false;
    const { last, won } = this.#picture;
    const lattice = this.#lattice;
    const grown = overshoot(Math.min(1, (this.#sinceMarkMs += deltaMs) / GROW_MS));
    const reach = Math.min(1, this.#sinceMarkMs / BEAM_MS);
    for (const [cell, mesh] of this.#marks) {
      const aside = won.length > 0 && !won.some((line) => line.includes(cell));
      const width = MathUtils.lerp(MARK_WIDTH, BYSTANDER_WIDTH, aside ? reach : 0);
      mesh.position.copy(lattice.centreOf(cell));
      mesh.scale.setScalar(width * (cell === last ? grown : 1));
    }
    for (const ring of this.#rings.children) {
      ring.position.copy(lattice.centreOf(ring.userData.cell as number));
      ring.scale.setScalar(0.9 * grown);
    }
    won.forEach((line, i) => {
      const [from, to] = [line[0], line.at(-1)!].map((cell) => lattice.centreOf(cell));
      const beam = this.#beams.children[i];
      beam.position.lerpVectors(from, to, 0.5);
      beam.scale.set(0.11, (from.distanceTo(to) + 1.3) * reach, 0.11);
      beam.quaternion.setFromUnitVectors(UP, to.sub(from).normalize());
    });
    const refusing = this.#advanceRefusal(deltaMs);
    return this.#advanceCursor(this.#picture, deltaMs, refusing) || refusing || reach < 1;
  }

  #advanceRefusal(deltaMs: number): boolean {
    const { cell } = this.#refusal;
    const done = this.#refusal.sinceMs / REFUSAL_MS;
    this.#refusal.sinceMs += deltaMs;
    this.#alarm.visible = done < 1;
    if (done >= 1) return false;
    this.#alarm.position.copy(this.#lattice.centreOf(cell));
    this.#alarm.scale.setScalar(prefersReducedMotion() ? 1.1 : 0.9 + 0.6 * done);
    this.#alarm.material.opacity = 1 - done * done;
    const mark = this.#marks.get(cell);
    if (mark && !prefersReducedMotion()) mark.position.x += 0.12 * (1 - done) * Math.sin(24 * done);
    return true;
  }

  #advanceCursor(picture: Picture, deltaMs: number, refusing: boolean): boolean {
    const { cells, cursor, seat, ready } = picture;
    if (seat === undefined) return false;
    const { position, material } = this.#cursor;
    const goal = this.#lattice.centreOf(cursor);
    position.lerp(goal, prefersReducedMotion() ? 1 : 1 - Math.exp(-deltaMs / CURSOR_EASE_MS));
    material.color.set(refusing ? REFUSAL_COLOR : seatColor(seat));
    // Over a mark it stays faint, or its colour would pass for the owner's.
    material.opacity = refusing || (ready && cells[cursor] === 0) ? 0.6 : 0.2;
    this.#guide.color.copy(material.color);
    this.#guide.opacity = ready ? 0.7 : 0.25;
    this.#guides.forEach((guide, axis) => {
      guide.position.copy(position).setComponent(axis, 0);
      guide.quaternion.setFromUnitVectors(UP, new Vector3().setComponent(axis, 1));
      guide.scale.set(0.022, axis === 1 ? this.#lattice.height : this.#lattice.size, 0.022);
    });
    return position.distanceTo(goal) > 0.005;
  }

  #paintOf(seat: Seat, dimmed: boolean): MeshMatcapMaterial {
    if (!this.#paints[seat]) {
      const matcap = markTexture(seat);
      this.#paints[seat] = ["#fff", "#bbb"].map(
        (color) => new MeshMatcapMaterial({ matcap, color }),
      );
    }
    return this.#paints[seat][Number(dimmed)];
  }
}

/** Eases from 0 to 1, going a little past it on the way. */
function overshoot(t: number): number {
  return 1 + 2.7 * (t - 1) ** 3 + 1.7 * (t - 1) ** 2;
}
