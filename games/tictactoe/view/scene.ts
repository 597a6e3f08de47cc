import { MathUtils, PerspectiveCamera, Raycaster, Scene, Vector2, Vector3 } from "three";
import { WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { pointOf } from "../rules/cube.ts";
import { createStage, prefersReducedMotion, seatColor, type Stage } from "roomwright/client";
import { LETTERS, type Step } from "./keys.ts";
import { Lattice } from "./lattice.ts";
import type { Picture, Pointing } from "./picture.ts";
import { MARK_WIDTH, Pieces } from "./pieces.ts";

/** From here, no cell of a cube of size 4 hides the centre of another. */
const FIRST_DIRECTION = new Vector3().setFromSphericalCoords(1, 1.2, 0.42);
/** In lengths of the cube's edge. */
const DISTANCE = 3.2;
/** A pointer that moves further while it is down turns the cube, and picks nothing. */
const CLICK_SLOP_PX = 7;
const SPREAD_MS = 350;
const LETTER_MARGIN = 0.7;

/** The cube in three dimensions, which a pointer turns, zooms and picks from. */
export class CubeScene {
  readonly #stage: Stage;
  readonly #renderer: WebGLRenderer;
  readonly #camera = new PerspectiveCamera();
  readonly #controls: OrbitControls;
  readonly #lattice: Lattice;
  readonly #pieces: Pieces;
  readonly #letters = new Map<string, HTMLElement>();
  #cells: readonly number[] = [];
  #apart = false;
  #opening = 0;

  constructor(element: HTMLElement, size: number, pointing: Pointing) {
    const stage = (this.#stage = createStage(
      element,
      `A cube of ${size} by ${size} by ${size} cells`,
    ));
    const { canvas } = stage;
    const renderer = (this.#renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true }));
    renderer.setPixelRatio(stage.pixelRatio);
    this.#lattice = new Lattice(size);
    this.#pieces = new Pieces(this.#lattice);
    const scene = new Scene().add(this.#lattice, this.#pieces);

    this.#camera.position.copy(FIRST_DIRECTION).multiplyScalar(DISTANCE * size);
    this.#controls = Object.assign(new OrbitControls(this.#camera, canvas), {
      enablePan: false,
      enableDamping: !prefersReducedMotion(),
      dampingFactor: 0.25,
      rotateSpeed: 0.7,
      minDistance: 1.5 * size,
      maxDistance: 6 * size,
    });
    this.#controls.addEventListener("change", () => stage.wake());
    this.#listen(canvas, pointing);
    for (const letter in LETTERS) {
      const key = element.appendChild(document.createElement("kbd"));
      key.textContent = letter.toUpperCase();
      key.ariaHidden = "true";
      this.#letters.set(letter, key);
    }

    stage.run({
      resize: (width, height) => renderer.setSize(width, height, false),
      frame: (deltaMs) => {
        const busy = [this.#open(deltaMs), this.#controls.update(), this.#pieces.advance(deltaMs)];
        this.#fit();
        renderer.render(scene, this.#camera);
        for (const [letter, key] of this.#letters) this.#placeLetter(key, LETTERS[letter]);
        return busy.includes(true);
      },
    });
  }

  show(picture: Picture, played: boolean): void {
    const { cells, cursor, seat } = picture;
    this.#cells = cells;
    this.#pieces.show(picture, played);
    const color = seat === undefined ? undefined : seatColor(seat);
    this.#lattice.tint(pointOf(this.#lattice.size, cursor).z, color);
    for (const key of this.#letters.values()) key.hidden = seat === undefined;
    this.#stage.wake();
  }

  refuse(cell: number): void {
    this.#pieces.refuse(cell);
    this.#stage.wake();
  }

  /** Lights a letter up: for a step, or for the wall that stopped one. */
  flash(letter: string, stopped: boolean): void {
    const background = stopped ? "var(--bad)" : "var(--accent)";
    const lit = { background, color: "var(--on-accent)", opacity: 1, offset: 0 };
    this.#letters.get(letter)?.animate([lit], 350);
  }

  spread(apart: boolean): void {
    this.#apart = apart;
    this.#stage.wake();
  }

  /** Turns the cube by a notch, as if it were dragged that way. */
  turn({ axis, by }: Step): void {
    if (axis === "x") this.#controls.rotateLeft(0.2 * by);
    else this.#controls.rotateUp(-0.15 * by);
    this.#stage.wake();
  }

  zoom(inwards: boolean): void {
    this.#camera.position.multiplyScalar(inwards ? 0.88 : 1 / 0.88);
    this.#stage.wake();
  }

  destroy(): void {
    this.#controls.dispose();
    this.#stage.destroy();
    this.#renderer.dispose();
    // Every buffer and texture goes with the context.
    this.#renderer.forceContextLoss();
  }

  #listen(canvas: HTMLCanvasElement, pointing: Pointing): void {
    let down: PointerEvent | undefined;
    canvas.addEventListener("pointerdown", (event) => {
      // A second finger makes it a pinch.
      down = event.isPrimary && event.button === 0 ? event : undefined;
    });
    canvas.addEventListener("pointermove", (event) => {
      if (down && Math.hypot(event.x - down.x, event.y - down.y) > CLICK_SLOP_PX) down = undefined;
      if (event.buttons !== 0) return;
      const cell = this.#pick(event);
      canvas.style.cursor = cell === undefined ? "grab" : "pointer";
      if (cell !== undefined) pointing.hover(cell);
    });
    canvas.addEventListener("pointerup", (event) => {
      const cell = down && this.#pick(down);
      down = undefined;
      if (cell !== undefined) pointing.press(cell, event.pointerType === "touch");
    });
  }

  /** The cell whose centre is nearest to the pointer, however deep, unless a mark hides it. */
  #pick({ x, y }: PointerEvent): number | undefined {
    const { left, top, width, height } = this.#stage.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    const at = new Vector2((2 * (x - left)) / width - 1, 1 - (2 * (y - top)) / height);
    caster.setFromCamera(at, this.#camera);
    const near = this.#cells
      .map((mark, cell) => {
        const centre = this.#lattice.centreOf(cell);
        const depth = centre.distanceTo(this.#camera.position);
        return { cell, mark, depth, miss: caster.ray.distanceToPoint(centre) };
      })
      .filter(({ miss }) => miss < 0.5)
      .sort((a, b) => a.depth - b.depth);
    const hit = near.findIndex(({ mark, miss }) => mark > 0 && miss < MARK_WIDTH / 2);
    const seen = hit < 0 ? near : near.slice(0, hit + 1);
    return seen.sort((a, b) => a.miss - b.miss)[0]?.cell;
  }

  #open(deltaMs: number): boolean {
    const step = prefersReducedMotion() ? 1 : deltaMs / SPREAD_MS;
    this.#opening = MathUtils.clamp(this.#opening + (this.#apart ? step : -step), 0, 1);
    this.#lattice.spread = MathUtils.smoothstep(this.#opening, 0, 1);
    return this.#opening !== Number(this.#apart);
  }

  /** Chooses the lens with which the whole lattice and its letters show from the first distance. */
  #fit(): void {
    const { size, height } = this.#lattice;
    const aspect = this.#stage.width / this.#stage.height;
    const reach = Math.max(0.54 * height + 0.3 * size + 0.3, (0.73 * size + 0.55) / aspect);
    this.#camera.aspect = aspect;
    this.#camera.fov = 2 * MathUtils.radToDeg(Math.atan(reach / (DISTANCE * size)));
    this.#camera.updateProjectionMatrix();
  }

  #placeLetter(key: HTMLElement, { axis, by }: Step): void {
    const { size, height } = this.#lattice;
    const out = by * ((axis === "z" ? height : size) / 2 + LETTER_MARGIN);
    const place = new Vector3(
      axis === "x" ? out : 0,
      axis === "z" ? out : 0,
      axis === "y" ? -out : 0,
    );
    key.classList.toggle("behind", place.angleTo(this.#camera.position) > 2.2);
    const { x, y } = place.project(this.#camera);
    key.style.left = `${50 + 50 * x}%`;
    key.style.top = `${50 - 50 * y}%`;
  }
}
