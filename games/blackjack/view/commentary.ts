import type { Shared } from "../rules/table.ts";
import { playSound, type Page } from "roomwright/client";
import { cardName } from "./card-face.ts";
import { dealerLabel, handLabel, headline, nameOf, seatsShown, wonRound } from "./moment.ts";
import { isYou, type Match, type Moment } from "./moment.ts";

/** Gives each beat its sound, and tells a screen reader what has changed once the cards are down. */
export function createCommentary(match: Match, page: Page): (moment: Moment) => void {
  let heard: Shared | undefined;
  let said = new Set<string>();
  return (moment) => {
    if (moment.table !== heard && moment.kind === "card") playSound({ ms: 70, volume: 0.08 });
    if (moment.table !== heard && moment.kind === "result") playResult(match, moment.table);
    heard = moment.table;
    if (moment.dealing) return;
    const lines = [...describe(match, moment.table), `${headline(match, moment)}.`];
    const news = lines.filter((line) => !said.has(line));
    said = new Set(lines);
    if (news.length > 0) page.announce(news.join(" "));
  };
}

/** A sentence for each hand on the table. */
export function describe(match: Match, table: Shared): string[] {
  const lines = seatsShown(table).flatMap((seat) => {
    const player = table.players[seat];
    const who = isYou(match, seat) ? "You have" : `${nameOf(match, seat)} has`;
    return player.hands.map(
      (hand) =>
        `${who} ${hand.cards.map(cardName).join(", ")}: ${handLabel(player, hand, false).text}.`,
    );
  });
  const dealer = table.dealer.cards.map(cardName).join(", ");
  return dealer ? [...lines, `The dealer shows ${dealer}: ${dealerLabel(table).text}.`] : lines;
}

function playResult({ seat }: Match, table: Shared): void {
  const cheered = table.players.filter((_, other) => other === (seat ?? other));
  const pitches = cheered.some((player) => wonRound(table, player)) ? [523, 659, 784] : [294, 220];
  playSound(
    ...pitches.map((pitch, i) => ({ pitch, ms: 260, afterMs: 110 * i, wave: "triangle" as const })),
  );
}
