import { ACTIONS } from "./controls.ts";
import type { Card } from "../rules/cards.ts";
import type { Blackjack } from "../rules/rules.ts";
import type { Shared } from "../rules/table.ts";
import { createPacer, h, type GameView, type Mounted, type Page } from "roomwright/client";
import { beatsBetween, jumpTo, type Beat } from "./beats.ts";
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
  let seconds: number | undefined;
  /** By round, since the screen may be a round behind the match. */
  const holes = new Map<number, Card>();
  const present = (): Moment | undefined =>
    beat && { ...beat, caughtUp: pacer.caughtUp, hole: holes.get(beat.table.round) };
  function draw(): void {
    const moment = present();
    seconds = moment && secondsLeft(match, moment);
    const lines = moment ? [...describe(match, moment.table), headline(match, moment)] : [];
    summary.textContent = lines.join(" ");
    for (const screen of screens) screen.draw(moment);
    page.holdResult(!pacer.caughtUp);
  }

  const comment = createCommentary(match, page);
  const pacer = createPacer({ between: beatsBetween, jump: jumpTo, show });
  function show(next: Beat): void {
    beat = next;
    draw();
    comment(present()!);
    const cheers = match.outcome?.winners.some((seat) => seat === (match.seat ?? seat));
    if (cheers && next.kind === "result" && pacer.caughtUp) throwConfetti(felt);
  }

  let sawLobby = false;
  function follow(): void {
    const table = match.view?.shared;
    const { world } = match;
    if (world && world.dealer.length > 0) holes.set(world.round, world.hole ?? world.dealer[1]);
    if (!table) beat = undefined;
    else {
      if (!beat) pacer.follow(sawLobby || isFirstDeal(table) ? emptied(table) : table, true);
      pacer.follow(table);
    }
    sawLobby = !table;
    draw();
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

  const stopFollowing = match.onChange(follow);
  follow();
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
      pacer.destroy();
      for (const screen of screens) screen.destroy();
      root.remove();
    },
  };
}

/** A seat's view is mounted only after the first deal, and should still show it card by card. */
function isFirstDeal({ round, stage, players }: Shared): boolean {
  const hands = players.flatMap((player) => player.hands);
  return round === 1 && stage !== "settled" && hands.every(({ cards }) => cards.length === 2);
}

function emptied(table: Shared): Shared {
  const players = table.players.map((player) => ({ ...player, hands: [], firstRound: 0 }));
  const dealer = { cards: [], score: 0, hole: false };
  return { ...table, round: 0, stage: "settled", dealer, players };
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
