import { openHand } from "../rules/table.ts";
import type { Seat } from "roomwright";
import { h, seatColor, seatSymbol } from "roomwright/client";
import { cardName, cardSign, isRed, paintCard, type Face } from "./card-face.ts";
import { dealerFaces, dealerLabel, handLabel, headline, isDeciding, nameOf } from "./moment.ts";
import { commitmentText, gainTone, isAway } from "./moment.ts";
import { roundText, seatsShown, stakeText, standingText, turnOf } from "./moment.ts";
import type { Label, Match, Moment, Screen } from "./moment.ts";

const CARD_HEIGHT_PX = 420;

interface HandBox {
  root: HTMLElement;
  draw(faces: readonly Face[], label: Label): void;
}

/**
 * The table for a small screen: one seat's cards large, and enough of the dealer and the others to
 * play with no shared screen in sight. It is plain HTML, which spares a phone's battery.
 */
export function mountPhone(parent: HTMLElement, match: Match): Screen {
  const round = h("span", "bj-round");
  const standing = h("strong", "bj-standing");
  const dealer = createHandBox("Dealer’s cards");
  const others = h("ul", "bj-others");
  const hands = h("div", "bj-hands");
  const caption = h("p", "bj-caption");
  const boxes: HandBox[] = [];
  const root = h(
    "div",
    "bj-phone",
    h("div", "bj-top", standing, round),
    h("div", "bj-dealer", h("span", "bj-who", "Dealer"), dealer.root),
    others,
    h("div", "bj-mine", hands, caption),
  );
  others.tabIndex = 0;
  others.setAttribute("aria-label", "Other players");
  parent.append(root);

  function draw(moment: Moment | undefined): void {
    root.hidden = !moment;
    if (!moment) return;
    const { table } = moment;
    const { seat } = match;
    const player = seat === undefined ? undefined : table.players[seat];
    root.classList.toggle("bj-watching", !player);
    round.textContent = `${roundText(table)} · ${commitmentText(match)}`;
    root.classList.toggle("bj-undealt", table.dealer.cards.length === 0);
    dealer.draw(dealerFaces(moment), dealerLabel(table, moment.hole));
    const rows = seatsShown(table).filter((other) => other !== seat);
    others.replaceChildren(...rows.map((other) => rowOf(match, moment, other)));
    others.hidden = rows.length === 0;

    standing.replaceChildren();
    caption.textContent = player && match.live ? "" : headline(match, moment);
    for (const box of boxes.splice(player?.hands.length ?? 0)) box.root.remove();
    if (seat === undefined || !player) return;
    standing.append(markOf(seat), `${standingText(table, player)} · ${nameOf(match, seat)}`);
    caption.textContent ||= player.left ? "You have left" : stakeText(match, moment, seat);
    const isPaid = table.rules === "casino" && table.stage === "settled" && player.hands.length > 0;
    caption.dataset.tone = isPaid ? gainTone(player) : "";
    hands.dataset.count = `${player.hands.length}`;
    player.hands.forEach((hand, index) => {
      if (!boxes[index]) hands.append((boxes[index] = createHandBox("Your cards")).root);
      const isInPlay = turnOf(moment) === seat && openHand(player) === hand;
      boxes[index].draw(hand.cards, handLabel(player, hand, isInPlay));
    });
  }

  return { draw, destroy: () => root.remove() };
}

function createHandBox(name: string): HandBox {
  const cards = h("div", "bj-cards");
  const score = h("span", "bj-score");
  const root = h("div", "bj-hand", cards, score);
  root.setAttribute("role", "group");
  root.setAttribute("aria-label", name);
  let shown: readonly Face[] = [];
  return {
    root,
    draw(faces, { text, tone }) {
      // Cards that stay are left alone, so that only a new one slides in.
      let kept = 0;
      while (kept < faces.length && faces[kept] === shown[kept]) kept++;
      while (cards.children.length > kept) cards.lastElementChild!.remove();
      for (const face of faces.slice(kept)) {
        const card = paintCard(face, CARD_HEIGHT_PX);
        card.classList.toggle("bj-turning", shown[cards.children.length] === "back");
        card.setAttribute("role", "img");
        card.setAttribute("aria-label", cardName(face));
        cards.append(h("span", "bj-card", card));
      }
      shown = faces;
      score.textContent = text;
      score.dataset.tone = tone;
    },
  };
}

export function markOf(seat: Seat): HTMLElement {
  const mark = h("span", "bj-mark", seatSymbol(seat));
  mark.style.color = seatColor(seat);
  mark.setAttribute("aria-hidden", "true");
  return mark;
}

export function smallCard(card: number): HTMLElement {
  return h("span", isRed(card) ? "bj-small bj-red" : "bj-small", cardSign(card));
}

function rowOf(match: Match, moment: Moment, seat: Seat): HTMLElement {
  const player = moment.table.players[seat];
  const hands = player.hands.map((hand) => {
    const { text, tone } = handLabel(player, hand, false);
    const score = h("span", "bj-score", text);
    score.dataset.tone = tone;
    return h("span", "bj-row-hand", ...hand.cards.map(smallCard), score);
  });
  const isMarked = isAway(match, seat) && hands.length > 0;
  return h(
    "li",
    isDeciding(match, moment, seat) ? "bj-deciding" : "",
    h("span", "bj-row-name", markOf(seat), nameOf(match, seat)),
    h("span", "bj-row-hands", ...(hands[0] ? hands : [stakeText(match, moment, seat)])),
    h("span", "bj-row-standing", isMarked ? "Away" : standingText(moment.table, player)),
  );
}
