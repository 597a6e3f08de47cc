import { clamp, lengthOf } from "../rules/geometry.ts";
import { part } from "./dom.ts";

/** How far a thumb has pushed, from −1 to 1 each way. */
export interface Stick {
  x: number;
  y: number;
  held: boolean;
}

export interface TouchPad {
  move: Stick;
  turn: Stick;
  /** The fire button turns too, so that one thumb can aim and shoot. */
  fire: Stick;
  release(): void;
}

const THROW_PIXELS = 48;
const DEAD_ZONE = 0.12;
const TAP_MS = 220;

/** Two sticks, each centred wherever a thumb lands on its half, and a button. */
export function createTouchPad(
  root: HTMLElement,
  signal: AbortSignal,
  onTap: () => void,
): TouchPad {
  const pad = part(root, "div", "pad");
  pad.setAttribute("aria-hidden", "true");
  const releases: (() => void)[] = [];

  function stickIn(name: string, label: string, taps: boolean): Stick {
    const zone = part(pad, "div", `zone wolf-zone-${name}`);
    const knob = part(part(zone, "div", "stick"), "div", "knob", label);
    const stick = { x: 0, y: 0, held: false };
    let start: PointerEvent | undefined;

    function push(x: number, y: number): void {
      const length = lengthOf(x, y);
      const scale = length < DEAD_ZONE ? 0 : clamp(length, 0, 1) / length;
      Object.assign(stick, { x: x * scale, y: y * scale, held: start !== undefined });
      knob.style.translate = `${stick.x * THROW_PIXELS * 0.7}px ${stick.y * THROW_PIXELS * 0.7}px`;
      zone.classList.toggle("wolf-held", stick.held);
    }
    function release(): void {
      start = undefined;
      push(0, 0);
    }
    function on(type: `pointer${"down" | "move" | "up" | "cancel"}`, act: PointerListener): void {
      const listener: PointerListener = (event) => {
        if (type === "pointerdown" ? !start : event.pointerId === start?.pointerId) act(event);
      };
      zone.addEventListener(type, listener, { signal });
    }

    on("pointerdown", (event) => {
      start = event;
      zone.setPointerCapture(event.pointerId);
      push(0, 0);
      if (name === "fire") onTap();
    });
    on("pointermove", ({ clientX, clientY }) => {
      push((clientX - start!.clientX) / THROW_PIXELS, (clientY - start!.clientY) / THROW_PIXELS);
    });
    on("pointerup", ({ timeStamp }) => {
      if (taps && stick.x === 0 && timeStamp - start!.timeStamp < TAP_MS) onTap();
      release();
    });
    on("pointercancel", release);
    releases.push(release);
    return stick;
  }

  return {
    move: stickIn("move", "Move", false),
    turn: stickIn("turn", "Turn", true),
    fire: stickIn("fire", "Fire", false),
    release: () => releases.forEach((release) => release()),
  };
}

type PointerListener = (event: PointerEvent) => void;
