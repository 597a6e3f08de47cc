import type { WolfRules } from "../rules/rules.ts";
import type { GameView, Mounted, Page, ShownMatch } from "roomwright/client";
import { Controls } from "./controls.ts";
import { Director } from "./director.ts";
import { part, setText } from "./dom.ts";
import { createHud } from "./hud.ts";
import type { MakePainter, Painter } from "./draw/painter.ts";
import { PLAYER_COLORS } from "./draw/palette.ts";
import { preview } from "./preview.ts";
import type { Scene } from "./draw/scene.ts";
import { playCues } from "./sounds.ts";
import { advanceSparks, type Spark } from "./draw/sparks.ts";
import "./wolf.css";

type Mode = "first-person" | "top-down";

const MODES: Record<
  Mode,
  { other: Mode; label: string; load(): Promise<{ makePainter: MakePainter }> }
> = {
  "first-person": {
    other: "top-down",
    label: "First person",
    load: () => import("./draw/first-person.ts"),
  },
  "top-down": {
    other: "first-person",
    label: "Top-down",
    load: () => import("./draw/top-down.ts"),
  },
};
const HINT_MS = 7000;
/** A picture that nothing changes is drawn for this long, until its last spark is out. */
const SETTLE_MS = 2500;

/** Outlives a mount, so that a rematch or a restored context keeps the player's choice. */
let chosenMode: Mode = "first-person";

function fillsWindow({ live, phase }: ShownMatch<WolfRules>): boolean {
  return live && phase === "playing";
}

async function mount(
  element: HTMLElement,
  match: ShownMatch<WolfRules>,
  page: Page,
): Promise<Mounted> {
  const map = match.view!.fixed;
  const root = part(element, "div", "root");
  root.classList.toggle("wolf-live", match.live);
  const layers = {
    "first-person": part(root, "div", "layer"),
    "top-down": part(root, "div", "layer"),
  };
  const painters: Partial<Record<Mode, Promise<Painter>>> = {};
  let painter!: Painter;
  const ended = new AbortController();
  let request = 0;
  let awakeUntil = 0;

  async function show(mode: Mode): Promise<void> {
    chosenMode = mode;
    const made = await (painters[mode] ??= MODES[mode]
      .load()
      .then(({ makePainter }) => makePainter(layers[mode], map)));
    if (mode !== chosenMode && painter) return;
    painter = made;
    root.dataset.mode = mode;
    layers[mode].hidden = false;
    layers[MODES[mode].other].hidden = true;
  }

  await show(chosenMode);
  const director = new Director(match, performance.now());
  const controls = new Controls(root, ended.signal, {
    onFire() {
      if (!director.playing) director.watchNext();
      wake();
    },
    onSwitchView: switchView,
    wantsLock: () => director.playing && !painter.placeAt,
  });
  const hud = createHud(root, match);
  let scene: Scene | undefined;
  let sparks: Spark[] = [];
  let lastFrameAt = performance.now();
  let playedMs = 0;

  function switchView(): void {
    const from = chosenMode;
    const to = MODES[from].other;
    show(to).then(wake, () => {
      delete painters[to];
      chosenMode = from;
      page.toast(`The ${MODES[to].label.toLowerCase()} view could not be loaded.`);
    });
  }

  function hint(): string {
    if (controls.touching) return "";
    if (playedMs > HINT_MS) return "";
    if (painter.placeAt) return "Point to aim · click to fire · W A S D to move";
    return controls.locked ? "" : "Click to aim with the mouse · W A S D to move · Space to fire";
  }

  function frame(now: number): void {
    const deltaMs = Math.max(0, now - lastFrameAt);
    lastFrameAt = now;
    request = now < awakeUntil || match.canMove ? requestAnimationFrame(frame) : 0;
    const [eyes, placeAt] = [scene?.eyes, painter.placeAt];
    const intent = controls.take(deltaMs, eyes && placeAt && { eyes, placeAt });
    scene = director.frame(now, intent);
    if (!scene.playing || painter.placeAt) controls.unlock();
    if (playedMs > 0 || intent.forward !== 0 || intent.fire) playedMs += deltaMs;
    root.classList.toggle("wolf-filling", fillsWindow(match));
    root.classList.toggle("wolf-playing", scene.playing);
    sparks = advanceSparks(sparks, scene.cues, deltaMs);
    painter.draw(scene, sparks, deltaMs);
    hud.draw(scene, deltaMs, hint(), !placeAt);
    setText(
      hud.viewButton,
      `${MODES[MODES[chosenMode].other].label}${controls.touching ? "" : " (V)"}`,
    );
    playCues(scene);
    for (const { type, seat } of scene.cues) {
      if (type !== "down") continue;
      page.announce(seat === match.seat ? "You are dead." : `${match.seats[seat].name} is dead.`);
    }
  }

  function wake(): void {
    awakeUntil = performance.now() + SETTLE_MS;
    if (request !== 0 || ended.signal.aborted) return;
    lastFrameAt = performance.now();
    director.resume(lastFrameAt);
    request = requestAnimationFrame(frame);
  }

  hud.viewButton.addEventListener("click", switchView);
  const stopListening = match.onChange(() => {
    director.hear();
    wake();
  });
  const observer = new ResizeObserver(wake);
  observer.observe(root);

  return {
    destroy() {
      ended.abort();
      stopListening();
      match.steer(undefined);
      observer.disconnect();
      cancelAnimationFrame(request);
      for (const made of Object.values(painters))
        made.then(
          (each) => each.destroy(),
          () => {},
        );
      root.remove();
    },
  };
}

function seatColor({ view }: ShownMatch<WolfRules>, seat: number): string | undefined {
  const player = view?.shared.players[seat];
  return player && `#${PLAYER_COLORS[player.color].toString(16).padStart(6, "0")}`;
}

export default {
  mount,
  preload: () => MODES[chosenMode].load(),
  preview,
  fillsWindow,
  seatColor,
  reasons: { overrun: "The wolves overran everyone", fled: "Everyone left" },
} satisfies GameView<WolfRules>;
