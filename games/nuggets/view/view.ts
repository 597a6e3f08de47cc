import type { Seat } from "roomwright";
import { columnOf, DIRECTIONS, isSpot, neighbour, NOWHERE, rowOf, UNKNOWN } from "../rules/grid.ts";
import type { Cell, Grid, MoveKey, StepKey } from "../rules/grid.ts";
import { GENERATED, type NuggetsRules, type Options, type Pickup } from "../rules/rules.ts";
import { goldReceived, nuggetsText, statusLine, UNKNOWN_KEYSTROKE } from "../rules/status.ts";
import { letterOf } from "../rules/world.ts";
import {
  h,
  playSound,
  type GameView,
  type Mounted,
  type Page,
  type ShownMatch,
} from "roomwright/client";
import { createPixiStage } from "roomwright/pixi";
import { listenToKeyboard } from "./keyboard.ts";
import "./nuggets.css";
import { preview } from "./preview.ts";
import { Scene } from "./scene.ts";
import { Scores } from "./scores.ts";
import { Steering } from "./steering.ts";
import { createPad, listenToSwipes } from "./touch.ts";

const NOTE_MS = 2500;
/** Beyond this many unanswered keys the link has stalled, and more would arrive as a burst. */
const MAX_UNANSWERED = 12;
const HINTS = [
  ["Arrows", "walk"],
  ["Shift", "sprint"],
  ["M", "map"],
];

async function mount(
  parent: HTMLElement,
  match: ShownMatch<NuggetsRules>,
  page: Page,
): Promise<Mounted> {
  const { seat } = match;
  const status = h("p", "nuggets-status");
  const dungeon = h("div", "nuggets-dungeon");
  const scores = new Scores();
  const root = h("div", "nuggets", status, scores.bar, dungeon, scores.list);
  parent.append(root);

  const stage = await createPixiStage(dungeon, "The dungeon");
  const scene = new Scene(stage, match.view!.shared, seat);
  const { chart } = scene;
  const steering = new Steering({ press, isBlocked });
  const pad = dungeon.appendChild(createPad(steering));
  const title = h("bdi", "", mapTitle(match.options));
  const zoom = h("button", "nuggets-zoom", title, scene.overview.canvas, "Whole map");
  const hints = h("p", "nuggets-hints", ...HINTS.map(hintOf));
  // The page's Resign forfeits the gold, and a touch screen has no Q.
  const quitButton = h("button", "nuggets-quit", "Quit");
  dungeon.append(zoom, hints, quitButton);
  const mounted = new AbortController();
  let unanswered = 0;
  let eye = NOWHERE;
  let note = "";
  let noteTimer: ReturnType<typeof setTimeout> | undefined;
  const announcedGold = new Set<Cell>();

  function draw(): void {
    if (!match.view || mounted.signal.aborted) return;
    const { shared, own } = match.frame()!;
    if (own) scene.learn(own);
    // A player who has left sees others only if given the spectators' view.
    const watches =
      seat === undefined ||
      (!!match.seats[seat].out && !!own?.places.some((cell) => cell !== NOWHERE));
    if (watches && !scores.follow) {
      scores.follow = follow;
      scene.showAll();
    }
    const places = own?.places ?? [];
    eye = seat === undefined ? NOWHERE : (places[seat] ?? NOWHERE);
    scene.show(own?.gold ?? [], places, eye);
    scores.show(match.seats, shared.purses, scene.followed);
    const [letter, purse] = seat === undefined ? [] : [letterOf(seat), shared.purses[seat]];
    const line = statusLine(letter, purse ?? 0, shared.unclaimed, note);
    if (status.textContent !== line) status.textContent = line;
    zoom.ariaPressed = String(scene.whole);
    pad.hidden = hints.hidden = quitButton.hidden = !match.canMove;
    root.classList.toggle("over", match.live && match.phase === "over");
    if (eye !== NOWHERE) describe(own!.gold);
  }

  function describe(gold: readonly Cell[]): void {
    const place = `row ${rowOf(chart, eye) + 1}, column ${columnOf(chart, eye) + 1}`;
    stage.canvas.ariaLabel = `The dungeon. You are at ${place}.`;
    const found = gold.filter((cell) => !announcedGold.has(cell));
    for (const cell of found) announcedGold.add(cell);
    if (found.length === 0 || !match.live) return;
    page.announce(`Gold in sight: ${found.map((cell) => bearing(chart, eye, cell)).join("; ")}.`);
  }

  function setNote(text: string): void {
    note = text;
    clearTimeout(noteTimer);
    if (text) noteTimer = setTimeout(setNote, NOTE_MS, "");
    draw();
  }

  function press(key: MoveKey): void {
    if (!match.canMove || unanswered >= MAX_UNANSWERED) return;
    if (note === UNKNOWN_KEYSTROKE) note = "";
    unanswered++;
    void match.move({ key }).then((refusal) => {
      unanswered--;
      if (refusal !== undefined && match.canMove) page.toast(refusal);
      draw();
    });
    draw();
  }

  function isBlocked(key: StepKey): boolean {
    const next = neighbour(chart, eye, DIRECTIONS[key]);
    return chart.cells[next] !== UNKNOWN && !isSpot(chart, next);
  }

  function typed(character: string): void {
    if (character.toLowerCase() === "m") toggleZoom();
    else if (!match.canMove) return;
    else if (character.toLowerCase() === "q") void quit();
    else setNote(UNKNOWN_KEYSTROKE);
  }

  async function quit(): Promise<void> {
    const agreed = await page.confirm("Quit for good? Your score stays.", "Quit");
    if (agreed && match.canMove) await match.move({ key: "Q" });
  }

  function toggleZoom(): void {
    scene.whole = !scene.whole;
    draw();
  }

  function follow(other: Seat): void {
    scene.followed = scene.followed === other ? undefined : other;
    scene.whole = scene.followed === undefined;
    draw();
  }

  function hear({ seat: finder, nuggets, unclaimed }: Pickup): void {
    scene.pieces.celebrate(finder, nuggets);
    stage.wake();
    if (finder !== seat) return playSound({ pitch: 660, ms: 90, volume: 0.03 });
    playSound(
      { pitch: 988, ms: 90, wave: "triangle" },
      { pitch: 1319, ms: 320, afterMs: 70, wave: "triangle" },
    );
    setNote(goldReceived(nuggets));
    page.announce(`You found ${nuggetsText(nuggets)}. Unclaimed: ${unclaimed}.`);
  }

  zoom.addEventListener("click", toggleZoom);
  quitButton.addEventListener("click", () => void quit());
  listenToKeyboard(steering, { steers: () => match.canMove, typed }, mounted.signal);
  listenToSwipes(stage.canvas, press);
  const subscriptions = [match.onChange(draw), match.onEvent(hear)];
  draw();

  return {
    destroy() {
      mounted.abort();
      for (const stop of subscriptions) stop();
      steering.releaseAll();
      clearTimeout(noteTimer);
      scene.destroy();
      root.remove();
    },
  };
}

function mapTitle({ map = GENERATED }: Partial<Options>): string {
  if (map === GENERATED) return "A new map";
  return map === "custom" ? "The host’s map" : map.charAt(0).toUpperCase() + map.slice(1);
}

function hintOf([key, action]: string[]): HTMLElement {
  return h("span", "", h("kbd", "", key), action);
}

/** Such as "3 right, 1 up". */
function bearing(map: Grid, from: Cell, to: Cell): string {
  const right = columnOf(map, to) - columnOf(map, from);
  const down = rowOf(map, to) - rowOf(map, from);
  const across = right && `${Math.abs(right)} ${right > 0 ? "right" : "left"}`;
  const along = down && `${Math.abs(down)} ${down > 0 ? "down" : "up"}`;
  return [across, along].filter(Boolean).join(", ") || "here";
}

export default {
  mount,
  preview,
  fillsWindow: () => true,
  reasons: { "all gold found": "All the gold has been found" },
} satisfies GameView<NuggetsRules>;
