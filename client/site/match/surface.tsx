import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import type { GameView, Mounted, Page, ShownMatch } from "../../view/match.ts";
import { genericView, mountGenericView } from "../generic-view/index.tsx";
import { confirm } from "../shell/confirm.tsx";
import { announce, toast } from "../shell/messages.tsx";
import { DeadEnd } from "../shell/status.tsx";
import { oneMovePerPress } from "./double-press.ts";

/** A browser may never restore a context. A new canvas gets a new one. */
const RESTORE_PATIENCE_MS = 1500;
/**
 * A view learns its size in the first frame, and draws in the second at the latest. That is the
 * slow one, in which shaders are compiled, and the third begins only when it is done.
 */
const FRAMES_TO_SHOW = 3;
const MAX_LOSSES = 5;
const LOSSES_WITHIN_MS = 30_000;

function contextOf(canvas: HTMLCanvasElement): WebGLRenderingContext | null {
  return canvas.getContext("webgl2") ?? canvas.getContext("webgl");
}

/** A browser has few contexts, and takes them back only when it collects their canvases. */
function release(context: WebGLRenderingContext | null): void {
  context?.getExtension("WEBGL_lose_context")?.loseContext();
}

function hasWebGl(): boolean {
  const context = document.createElement("canvas").getContext("webgl2");
  release(context);
  return context !== null;
}

interface Mounting {
  /** The generic view is drawn with the page's styles, which no other view gets. */
  isStock: boolean;
  mount(element: HTMLElement, ended: AbortSignal): Mounted | Promise<Mounted>;
  /** The view has drawn its first picture, or has failed. */
  onSettled?: () => void;
  onLost(): void;
  onFailure(error: unknown): void;
}

/** Mounts a view in an element of its own, and returns the function that takes it all away. */
function mountIn(
  parent: HTMLElement,
  { mount, isStock, onSettled, onLost, onFailure }: Mounting,
): () => void {
  const element = parent.appendChild(document.createElement("div"));
  element.toggleAttribute("data-view", !isStock);
  element.className = "game-view";
  const ended = new AbortController();
  const { signal } = ended;
  let patience: ReturnType<typeof setTimeout> | undefined;
  // These events do not bubble.
  const listening = { capture: true, signal };
  element.addEventListener(
    "webglcontextlost",
    (event) => {
      event.preventDefault();
      patience ??= setTimeout(onLost, RESTORE_PATIENCE_MS);
    },
    listening,
  );
  element.addEventListener("webglcontextrestored", onLost, listening);

  function destroy(view?: Mounted): void {
    const canvases = [...element.querySelectorAll("canvas")];
    try {
      view?.destroy();
    } catch (error) {
      console.error(error);
    }
    for (const canvas of canvases) release(contextOf(canvas));
  }

  let mounted: Mounted | undefined;
  async function start(): Promise<void> {
    try {
      mounted = await mount(element, signal);
      if (signal.aborted) destroy(mounted);
      else element.dataset.mounted = "";
    } catch (error) {
      if (signal.aborted) destroy();
      else onFailure(error);
    }
    if (!onSettled) return;
    for (let frame = 0; frame < FRAMES_TO_SHOW; frame++) await new Promise(requestAnimationFrame);
    if (!signal.aborted) onSettled();
  }
  const started = start();

  return () => {
    ended.abort();
    clearTimeout(patience);
    if (mounted) destroy(mounted);
    else void started.then(() => destroy());
    element.remove();
  };
}

/** What the site offers a view. */
export function pageWith(invitation: Page["invitation"]): Page {
  return { invitation, announce, toast, confirm };
}

interface SurfaceProps {
  view: GameView;
  match: ShownMatch;
  page: Page;
  info: GameInfo;
  /** The view has drawn its first picture, or has failed. */
  onSettled?: () => void;
  /** What lies over the picture. */
  children?: ComponentChildren;
}

/** Where a game's view draws. */
export function Surface({ view, match, page, info, onSettled, children }: SurfaceProps): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const [losses, setLosses] = useState<number[]>([]);
  const [failure, setFailure] = useState<{ error: unknown; noWebGl?: boolean }>();
  const [plain, setPlain] = useState(false);

  useLayoutEffect(() => {
    if (failure) return undefined;
    return mountIn(parent.current!, {
      async mount(element, ended) {
        const shown = oneMovePerPress(match, ended);
        if (plain || view === genericView) return mountGenericView(element, shown, page, info);
        const mounted = await view.mount(element, shown, page);
        match.playMissedSteps?.();
        return mounted;
      },
      isStock: plain || view === genericView,
      onSettled,
      onLost() {
        const now = performance.now();
        const recent = [...losses.filter((at) => now - at < LOSSES_WITHIN_MS), now];
        if (recent.length <= MAX_LOSSES) setLosses(recent);
        else setFailure({ error: "The browser keeps taking the picture's WebGL context away." });
      },
      onFailure(error) {
        const noWebGl = !hasWebGl();
        if (!noWebGl) console.error(error);
        setFailure({ error, noWebGl });
      },
    });
  }, [view, match, match.seat, losses, failure, plain]);

  function retry(asText: boolean): void {
    setPlain(asText);
    setLosses([]);
    setFailure(undefined);
  }

  return (
    <div class="surface">
      <div ref={parent} />
      {children}
      {failure && (
        <DeadEnd
          title={failure.noWebGl ? "This game needs WebGL" : "The game could not be drawn"}
          text={
            failure.noWebGl
              ? "Your browser has it turned off, or lacks it. Turn on graphics acceleration in its settings, or open this page in another browser."
              : messageOf(failure.error)
          }
        >
          <button class="button primary" onClick={() => retry(false)}>
            Try again
          </button>
          {!info.realTime && (
            <button class="button" onClick={() => retry(true)}>
              Show it as text
            </button>
          )}
        </DeadEnd>
      )}
    </div>
  );
}
