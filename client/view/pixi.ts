// Despite its name, this makes Pixi work without `eval`, which the site's policy forbids.
import "pixi.js/unsafe-eval";
import { Container, WebGLRenderer } from "pixi.js";
import { createStage, type Stage } from "./stage.ts";

export interface PixiStage extends Stage {
  readonly root: Container;
  readonly renderer: WebGLRenderer;
}

/** A stage with a transparent Pixi renderer, which draws `root` after each frame. */
export async function createPixiStage(element: HTMLElement, label: string): Promise<PixiStage> {
  const stage = createStage(element, label);
  const root = new Container();
  const renderer = new WebGLRenderer();
  await renderer.init({
    canvas: stage.canvas,
    width: stage.width,
    height: stage.height,
    resolution: stage.pixelRatio,
    antialias: true,
    backgroundAlpha: 0,
  });
  const { run, destroy } = stage;
  return Object.assign(stage, {
    root,
    renderer,
    run(handlers) {
      run({
        resize(width, height) {
          renderer.resize(width, height);
          handlers.resize(width, height);
        },
        frame(deltaMs, nowMs) {
          const again = handlers.frame(deltaMs, nowMs);
          renderer.render(root);
          return again;
        },
      });
    },
    destroy() {
      destroy();
      root.destroy({ children: true });
      renderer.destroy();
    },
  } satisfies Partial<PixiStage>);
}
