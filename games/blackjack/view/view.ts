import { ACTIONS } from "./controls.ts";
import type { Card } from "../rules/cards.ts";
import type { Blackjack } from "../rules/rules.ts";
import { h, type GameView, type Mounted, type Page } from "roomwright/client";
import { beatOf, type Beat } from "./beats.ts";
import { pageFont } from "./card-face.ts";
import { createCommentary, describe } from "./commentary.ts";
import { throwConfetti } from "./confetti.ts";
import { mountControls } from "./controls.ts";
import { drawEvidence } from "./evidence.ts";
import { mountHosting } from "./hosting.ts";
import { headline, secondsLeft, type Match, type Moment, type Screen } from "./moment.ts";
import { mountPhone } from "./phone.ts";
import "./blackjack.css";
import "./phone.css";

/** A phone, upright or on its side. */
const SMALL = matchMedia("(max-width: 700px), (max-height: 480px)");
const CLOCK_MS = 200;

function isTableScreen({ live, seat, hosting }: Match): boolean {
  return live && seat === undefined && hosting !== undefined;
}

async function mount(parent: HTMLElement, match: Match, page: Page): Promise<Mounted> {
  // A canvas keeps whatever typeface it was first drawn with.
  await document.fonts.load(`700 1em ${pageFont()}`).catch(() => {});
  const felt = h("div", "bj-felt");
  const summary = h("p", "sr-only bj-summary");
  const root = h("div", "bj", felt, summary);
  parent.append(root);

  const screens = new Set<Screen>();
  if (isTableScreen(match)) screens.add(mountHosting(felt, match, page));
  if (match.seat !== undefined) screens.add(mountControls(root, match, page, match.seat));

  let beat: Beat | undefined;
  let mayCheer = false;
  let seconds: number | undefined;
  /** By round, since the screen may be a round behind the match. */
  const holes = new Map<number, Card>();
  const present = (): Moment | undefined =>
    beat && { ...beat, caughtUp: match.caughtUp, hole: holes.get(beat.table.round) };
  function draw(): void {
    const moment = present();
    seconds = moment && secondsLeft(match, moment);
    const lines = moment ? [...describe(match, moment.table), headline(match, moment)] : [];
    summary.textContent = lines.join(" ");
    for (const screen of screens) screen.draw(moment);
  }

  const comment = createCommentary(match, page);
  function show(next: Beat): Promise<void> | undefined {
    const { world } = match;
    if (world && world.dealer.length > 0) holes.set(world.round, world.hole ?? world.dealer[1]);
    beat = next;
    mayCheer = next.kind === "result";
    draw();
    comment(present()!);
    return next.staysMs ? new Promise((resolve) => setTimeout(resolve, next.staysMs)) : undefined;
  }

  function follow(): void {
    if (!match.view) beat = undefined;
    draw();
    if (match.caughtUp && beat) comment(present()!);
    if (!mayCheer || !match.outcome?.winners.some((seat) => seat === (match.seat ?? seat))) return;
    mayCheer = false;
    throwConfetti(felt);
  }

  // Phones never load Pixi. The window may change its kind while the table is loading.
  let picture: Screen | undefined;
  let fitting = Promise.resolve();
  let isDestroyed = false;
  async function fit(): Promise<void> {
    if (isDestroyed) return;
    if (picture && screens.delete(picture)) picture.destroy();
    root.classList.toggle("bj-narrow", SMALL.matches);
    picture = SMALL.matches
      ? mountPhone(felt, match)
      : await (await import("./table-screen.ts")).mountTable(felt, match);
    if (isDestroyed) return picture.destroy();
    screens.add(picture);
    draw();
  }
  const refit = (): void => void (fitting = fitting.then(fit));
  await fit();
  SMALL.addEventListener("change", refit);

  const stopSteps = match.onStep((step) => show(beatOf(step)));
  const stopFollowing = match.onChange(follow);
  if (match.view) void show({ table: match.view.shared, kind: "jump", dealing: false });
  else draw();
  const clock = setInterval(() => {
    const moment = present();
    if (moment && secondsLeft(match, moment) !== seconds) draw();
  }, CLOCK_MS);
  const letSleep = match.live ? keepAwake() : undefined;

  return {
    destroy() {
      isDestroyed = true;
      SMALL.removeEventListener("change", refit);
      stopFollowing();
      clearInterval(clock);
      letSleep?.();
      stopSteps();
      for (const screen of screens) screen.destroy();
      root.remove();
    },
  };
}

/** Browsers offer wake locks over HTTPS only. Without one, a phone sleeps and then rejoins. */
function keepAwake(): () => void {
  let lock: Promise<WakeLockSentinel | undefined> | undefined;
  function request(): void {
    if (!document.hidden) lock = navigator.wakeLock?.request().catch(() => undefined);
  }
  request();
  document.addEventListener("visibilitychange", request);
  return () => {
    document.removeEventListener("visibilitychange", request);
    void lock?.then((held) => held?.release());
  };
}

export default {
  mount,
  preload: () => (SMALL.matches ? undefined : import("./table-screen.ts")),
  drawsLobby: isTableScreen,
  fillsWindow: (match) =>
    match.phase !== "over" &&
    (isTableScreen(match) || (SMALL.matches && match.live && match.seat !== undefined)),
  notation: (move) =>
    "amount" in move ? `bet ${move.amount}` : ACTIONS[move.action].text.toLowerCase(),
  evidence: drawEvidence,
  showsWorld: true,
  reasons: {
    "most chips": "With the most chips of those who played",
    "most rounds won": "By winning the most rounds",
    "beat the dealer": "By beating the dealer",
    "dealer wins": "The dealer wins",
    "broke even": "Even with the dealer",
    "no bets": "Nobody placed a bet",
    "last to leave": "By staying longest at the table",
  },
} satisfies GameView<Blackjack>;
