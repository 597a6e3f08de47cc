/** A canvas that fills its element and is drawn only while something changes. */
export interface Stage {
  readonly canvas: HTMLCanvasElement;
  /** In CSS pixels. */
  readonly width: number;
  readonly height: number;
  readonly pixelRatio: number;
  /** Starts drawing. `frame` returns true while it needs another frame. */
  run(handlers: StageHandlers): void;
  /** Asks for a frame. */
  wake(): void;
  destroy(): void;
}

export interface StageHandlers {
  resize(width: number, height: number): void;
  /** `nowMs` is the time that `requestAnimationFrame` gave, which `match.frame` takes. */
  frame(deltaMs: number, nowMs: number): boolean;
}

const MAX_PIXEL_RATIO = 2;
const FIRST_FRAME_MS = 1000 / 60;

/** `label` says what the picture shows, for those who cannot see it. */
export function createStage(element: HTMLElement, label: string): Stage {
  const canvas = document.createElement("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", label);
  canvas.style.cssText = "position:absolute;inset:0;width:100%;height:100%;touch-action:none";
  element.append(canvas);

  let handlers: StageHandlers | undefined;
  let request = 0;
  let lastFrameAt: number | undefined;

  function draw(now: number): void {
    request = 0;
    const again = handlers?.frame(
      lastFrameAt === undefined ? FIRST_FRAME_MS : now - lastFrameAt,
      now,
    );
    lastFrameAt = again ? now : undefined;
    if (again) stage.wake();
  }

  const observer = new ResizeObserver(() => {
    handlers?.resize(stage.width, stage.height);
    stage.wake();
  });

  const stage: Stage = {
    canvas,
    get width() {
      return Math.max(1, element.clientWidth);
    },
    get height() {
      return Math.max(1, element.clientHeight);
    },
    pixelRatio: Math.min(devicePixelRatio, MAX_PIXEL_RATIO),
    run(given) {
      handlers = given;
      given.resize(stage.width, stage.height);
      observer.observe(element);
      stage.wake();
    },
    wake() {
      if (handlers && request === 0) request = requestAnimationFrame(draw);
    },
    destroy() {
      handlers = undefined;
      observer.disconnect();
      cancelAnimationFrame(request);
      canvas.remove();
    },
  };
  return stage;
}
