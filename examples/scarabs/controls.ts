import { isForThePage } from "roomwright/client";

const WAYS: Record<string, [x: number, y: number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  KeyW: [0, -1],
  KeyS: [0, 1],
};
/** In pixels: a drag this long is full speed. */
const STICK = 40;

/** Tells `want` the way on the screen that the keys or a finger point, and whether to flick. */
export function listen(
  { pad, button, signal }: { pad: HTMLElement; button: HTMLElement; signal: AbortSignal },
  want: (x: number, y: number, flick: boolean) => void,
) {
  const keys = new Set<string>();
  let drag: { id: number; fromX: number; fromY: number; x: number; y: number } | undefined;
  let pressed = false;

  function tell() {
    let { x, y } = drag ?? { x: 0, y: 0 };
    for (const key of keys) [x, y] = [x + (WAYS[key]?.[0] ?? 0), y + (WAYS[key]?.[1] ?? 0)];
    want(x, y, pressed || keys.has("Space"));
  }

  function press(event: KeyboardEvent) {
    if (!WAYS[event.code] && event.code !== "Space") return;
    if (event.type === "keyup") keys.delete(event.code);
    else if (isForThePage(event)) return;
    else {
      keys.add(event.code);
      event.preventDefault();
    }
    tell();
  }
  addEventListener("keydown", press, { signal });
  addEventListener("keyup", press, { signal });
  function letGo() {
    keys.clear();
    tell();
  }
  addEventListener("blur", letGo, { signal });

  pad.onpointerdown = ({ pointerId, clientX, clientY }) => {
    drag ??= { id: pointerId, fromX: clientX, fromY: clientY, x: 0, y: 0 };
    pad.setPointerCapture(pointerId);
  };
  pad.onpointermove = ({ pointerId, clientX, clientY }) => {
    if (pointerId !== drag?.id) return;
    const [x, y] = [clientX - drag.fromX, clientY - drag.fromY];
    const scale = Math.max(STICK, Math.hypot(x, y));
    Object.assign(drag, { x: x / scale, y: y / scale });
    tell();
  };
  pad.onpointerup = pad.onpointercancel = ({ pointerId }) => {
    if (pointerId === drag?.id) drag = undefined;
    tell();
  };
  button.onpointerdown =
    button.onpointerup =
    button.onpointercancel =
    button.onpointerleave =
      ({ type }) => {
        pressed = type === "pointerdown";
        tell();
      };
  tell();
}
