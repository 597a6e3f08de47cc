import { sprintKey, type MoveKey, type StepKey } from "../rules/grid.ts";
import { h } from "roomwright/client";
import { keyFor, type Steering } from "./steering.ts";

// In CSS pixels.
const DEAD_ZONE = 16;
const SHORTEST_SWIPE = 32;
/** The tangent of 30°. The straight ways get wider sectors, since passages mostly run straight. */
const SLANT = 0.58;
const CLOCKWISE: StepKey[] = ["k", "u", "l", "n", "j", "b", "h", "y"];

function keyTowards(right: number, down: number, least: number): StepKey | undefined {
  if (Math.hypot(right, down) < least) return undefined;
  const counts = (part: number, other: number): number =>
    Math.abs(part) > SLANT * Math.abs(other) ? part : 0;
  return keyFor([counts(right, down), counts(down, right)]);
}

/** A pad that walks the way a finger rests on it. The finger may slide from one way to another. */
export function createPad(steering: Steering): HTMLElement {
  const pad = h("div", "nuggets-pad");
  pad.ariaHidden = "true";
  const arrows = CLOCKWISE.map((key, index) => {
    const arrow = pad.appendChild(h("span", ""));
    arrow.dataset.key = key;
    arrow.style.rotate = `${45 * index}deg`;
    return arrow;
  });
  let held: StepKey | undefined;

  function turn(key: StepKey | undefined): void {
    if (key === held) return;
    held = key;
    for (const arrow of arrows) arrow.classList.toggle("held", arrow.dataset.key === key);
    if (key) steering.hold("pad", key, false);
    else steering.release("pad");
  }

  function follow({ clientX, clientY, pointerId }: PointerEvent): void {
    if (!pad.hasPointerCapture(pointerId)) return;
    const { x, y, width, height } = pad.getBoundingClientRect();
    turn(keyTowards(clientX - x - width / 2, clientY - y - height / 2, DEAD_ZONE));
  }

  pad.addEventListener("pointerdown", (event) => {
    pad.setPointerCapture(event.pointerId);
    follow(event);
  });
  pad.addEventListener("pointermove", follow);
  pad.addEventListener("lostpointercapture", () => turn(undefined));
  pad.addEventListener("contextmenu", (event) => event.preventDefault());
  return pad;
}

/** A swipe across the map sprints that way. */
export function listenToSwipes(canvas: HTMLElement, press: (key: MoveKey) => void): void {
  let start: PointerEvent | undefined;
  canvas.addEventListener("pointerdown", (event) => (start = event));
  canvas.addEventListener("pointerup", ({ clientX, clientY, pointerId }) => {
    if (start?.pointerId !== pointerId) return;
    const key = keyTowards(clientX - start.clientX, clientY - start.clientY, SHORTEST_SWIPE);
    start = undefined;
    if (key) press(sprintKey(key));
  });
}
