import { FULL_TURN } from "../rules/angles.ts";
import { clamp, distanceBetween, type Point } from "../rules/geometry.ts";
import { BODY_RADIUS } from "../rules/tuning.ts";
import { isForThePage } from "roomwright/client";
import type { Intent } from "./gunner.ts";
import { RADIANS_PER_STEP, swing, type Figure } from "./draw/scene.ts";
import { createTouchPad, type TouchPad } from "./touch.ts";

type Action = "forward" | "back" | "left" | "right" | "turnLeft" | "turnRight" | "fire";

// By place on the keyboard, so that they lie the same in every layout.
const KEYS: Record<string, Action | undefined> = {
  KeyW: "forward",
  ArrowUp: "forward",
  KeyS: "back",
  ArrowDown: "back",
  KeyA: "left",
  KeyD: "right",
  ArrowLeft: "turnLeft",
  ArrowRight: "turnRight",
  Space: "fire",
};

const STEPS_PER_PIXEL = 0.75;
/** Steps a millisecond. A key starts slowly, so that a tap can aim. */
const KEY_TURN = { first: FULL_TURN / 7000, full: FULL_TURN / 1900, rampMs: 260 };
const STICK_TURN = FULL_TURN / 1800;
const MAX_FRAME_MS = 200;

interface ControlHandlers {
  /** A press of fire, which for those who only watch means "next player". */
  onFire(): void;
  onSwitchView(): void;
  /** Whether a click should capture the mouse. */
  wantsLock(): boolean;
}

interface Overhead {
  eyes: Figure;
  placeAt: (pixel: Point) => Point;
}

/** Keyboard, mouse and touch, gathered into one intent for each frame. */
export class Controls {
  readonly #root: HTMLElement;
  readonly #handlers: ControlHandlers;
  readonly #pad: TouchPad;
  readonly #down = new Set<string>();
  /** Pressed since the last frame: a tap counts even if it is over by then. */
  readonly #tapped = new Set<Action>();
  /** Where a free mouse is over the view, in CSS pixels, until a key or a stick turns instead. */
  #pointer: Point | undefined;
  #button = false;
  #mouseTurn = 0;
  #turningMs = 0;
  #lockRefused = false;

  constructor(root: HTMLElement, signal: AbortSignal, handlers: ControlHandlers) {
    this.#root = root;
    this.#handlers = handlers;
    this.#pad = createTouchPad(root, signal, () => this.#press("fire"));
    const options = { signal };
    addEventListener("keydown", (event) => this.#onKey(event), options);
    addEventListener("keyup", ({ code }) => this.#down.delete(code), options);
    addEventListener("pointerup", () => (this.#button = false), options);
    root.addEventListener("pointerdown", (event) => this.#onPointerDown(event), options);
    root.addEventListener("pointermove", (event) => this.#onPointerMove(event), options);
    root.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    document.addEventListener("pointerlockerror", () => (this.#lockRefused = true), options);
    // A key that comes up while the page has no focus is never heard of.
    addEventListener("blur", () => this.#releaseAll(), options);
    document.addEventListener("visibilitychange", () => this.#releaseAll(), options);
    signal.addEventListener("abort", () => this.unlock());
    root.classList.toggle("wolf-touch", matchMedia("(pointer: coarse)").matches);
  }

  get locked(): boolean {
    return document.pointerLockElement === this.#root;
  }

  get touching(): boolean {
    return this.#root.classList.contains("wolf-touch");
  }

  unlock(): void {
    if (this.locked) document.exitPointerLock();
  }

  /** What the player wants of a frame of this length. `above` is for a view from above. */
  take(frameMs: number, above?: Overhead): Intent {
    const deltaMs = Math.min(frameMs, MAX_FRAME_MS);
    const active = new Set([...this.#tapped, ...[...this.#down].map((code) => KEYS[code])]);
    const axis = (plus: Action, minus: Action): number => +active.has(plus) - +active.has(minus);
    const { move, turn, fire } = this.#pad;
    const keyTurn = axis("turnRight", "turnLeft");
    const stickTurn = above ? 0 : clamp(turn.x + fire.x, -1, 1);
    const ramp = Math.min(1, (this.#turningMs + deltaMs / 2) / KEY_TURN.rampMs);
    this.#turningMs = keyTurn === 0 ? 0 : this.#turningMs + deltaMs;
    const rate =
      keyTurn * (KEY_TURN.first + (KEY_TURN.full - KEY_TURN.first) * ramp) +
      stickTurn * Math.abs(stickTurn) * STICK_TURN;
    if (rate !== 0) this.#pointer = undefined;
    const intent = {
      forward: clamp(axis("forward", "back") - move.y, -1, 1),
      strafe: clamp(axis("right", "left") + move.x, -1, 1),
      turn: rate * deltaMs + this.#mouseTurn,
      fire: active.has("fire") || this.#button || fire.held,
    };
    this.#mouseTurn = 0;
    this.#tapped.clear();
    return above ? this.#byScreen(intent, above) : intent;
  }

  /** Whoever aims by pointing or by a stick also moves by the screen: forward is up. */
  #byScreen(intent: Intent, { eyes, placeAt }: Overhead): Intent {
    const { turn, fire } = this.#pad;
    let aim = { x: turn.x + fire.x, y: turn.y + fire.y };
    if (!this.touching) {
      if (!this.#pointer) return intent;
      const { x, y } = placeAt(this.#pointer);
      const near = distanceBetween({ x, y }, eyes) < BODY_RADIUS;
      aim = near ? { x: 0, y: 0 } : { x: x - eyes.x, y: y - eyes.y };
    }
    const [cos, sin] = [Math.cos(eyes.heading), Math.sin(eyes.heading)];
    const heading = aim.x === 0 && aim.y === 0 ? eyes.heading : Math.atan2(aim.y, aim.x);
    return {
      forward: intent.strafe * cos - intent.forward * sin,
      strafe: -intent.strafe * sin - intent.forward * cos,
      turn: swing(eyes.heading, heading) / RADIANS_PER_STEP,
      fire: intent.fire,
    };
  }

  #press(action: Action): void {
    this.#tapped.add(action);
    if (action === "fire") this.#handlers.onFire();
  }

  #onKey(event: KeyboardEvent): void {
    // macOS reports no key as released while Command is down.
    if (event.metaKey) this.#releaseAll();
    if (isForThePage(event)) return;
    if (event.code === "KeyV" && !event.repeat) this.#handlers.onSwitchView();
    const action = KEYS[event.code];
    if (!action || !this.#root.classList.contains("wolf-live")) return;
    event.preventDefault();
    this.#down.add(event.code);
    if (!event.repeat) this.#press(action);
  }

  #onPointerDown(event: PointerEvent): void {
    if ((event.target as Element).closest("button")) return;
    this.#root.classList.toggle("wolf-touch", event.pointerType !== "mouse");
    if (event.pointerType !== "mouse") {
      if (!(event.target as Element).closest(".wolf-zone")) this.#handlers.onFire();
      return;
    }
    if (event.button !== 0) return;
    if (!this.locked && this.#handlers.wantsLock()) {
      // Older browsers return no promise. A refusal also arrives as `pointerlockerror`.
      Promise.resolve(this.#root.requestPointerLock()).catch(() => {});
      if (!this.#lockRefused) return;
    }
    this.#button = true;
    this.#press("fire");
  }

  #onPointerMove(event: PointerEvent): void {
    if (event.pointerType !== "mouse") return;
    // Where the browser will not lock the pointer, dragging turns.
    if (this.locked || (this.#button && this.#handlers.wantsLock())) {
      this.#mouseTurn += event.movementX * STEPS_PER_PIXEL;
      return;
    }
    const { left, top } = this.#root.getBoundingClientRect();
    this.#pointer = { x: event.clientX - left, y: event.clientY - top };
  }

  #releaseAll(): void {
    this.#down.clear();
    this.#tapped.clear();
    this.#button = false;
    this.#mouseTurn = 0;
    this.#pad.release();
  }
}
