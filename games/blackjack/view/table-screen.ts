import { Container, Graphics, Sprite } from "pixi.js";
import { DECISION_MS, MAX_PLAYERS } from "../rules/rules.ts";
import { openHand, type Shared } from "../rules/table.ts";
import type { Seat } from "roomwright";
import { prefersReducedMotion, seatColor, seatSymbol } from "roomwright/client";
import { createPixiStage } from "roomwright/pixi";
import { DEALER_BOX, fan, HEIGHT, layHands, MAX_WIDTH, MIN_WIDTH } from "./layout.ts";
import { BADGE_HEIGHT, plateBox, riseAt, STAKE_GAP, stakeY, type Box } from "./layout.ts";
import { dealerFaces, dealerLabel, handLabel, headline, isDeciding, shortName } from "./moment.ts";
import { betOf, commitmentText, gainTone, isAway, isYou } from "./moment.ts";
import { roundText, seatsShown, secondsLeft, stakeText, standingText, turnOf } from "./moment.ts";
import type { Match, Moment, Screen } from "./moment.ts";
import { createTableCards, type PlacedCard } from "./table-cards.ts";
import { createMarks, CREAM, GOLD, INK } from "./table-marks.ts";

const MOTTOES = {
  party: "DEALER STANDS ON 17  ·  A TIE WINS",
  casino: "BLACKJACK PAYS 3 TO 2  ·  DEALER STANDS ON 17  ·  INSURANCE PAYS 2 TO 1",
};
const MUTED = "#b9d6c8";
const HEADLINE_Y = 312;
/** Half the height of a chip, the tallest mark of a stake. */
const STAKE_REACH = 38;
const SHOE_CARDS = 4;
const PLATE_LETTERS = 14;
const RAIL_POINTS = 96;

interface Plate {
  seat: Seat;
  detail: string;
  isLit: boolean;
}

/** The whole table, for a television or a desktop. */
export async function mountTable(parent: HTMLElement, match: Match): Promise<Screen> {
  const stage = await createPixiStage(parent, "The blackjack table");
  const cards = createTableCards();
  const marks = createMarks();
  const felt = new Graphics();
  const pile = new Container();
  for (let index = SHOE_CARDS - 1; index >= 0; index--) {
    const size = { width: 90, height: 126, x: 7 * index, y: -2 * index };
    pile.addChild(new Sprite({ texture: cards.texture("back"), anchor: 0.5, ...size }));
  }
  stage.root.addChild(felt, pile, marks.root, cards.root);

  let width = MIN_WIDTH;
  let moment: Moment | undefined;
  const shoeBox = (): Box => ({ x: width / 2 - 200, y: 104, width: 90, height: 126 });

  function drawPlate({ seat, detail, isLit }: Plate, box: Box): void {
    const { x, y, height } = box;
    const plateWidth = Math.min(box.width, 280);
    const maxWidth = plateWidth - 20;
    const away = isAway(match, seat);
    marks.shapes
      .roundRect(x - plateWidth / 2, y - height / 2, plateWidth, height, 18)
      .fill(isLit ? GOLD : "#07231a")
      .stroke({ width: 4, color: isLit ? CREAM : seatColor(seat) });
    const name = `${seatSymbol(seat)} ${isYou(match, seat) ? "You" : shortName(match, seat, PLATE_LETTERS)}`;
    const color = isLit ? INK : CREAM;
    const alpha = away ? 0.55 : 1;
    marks.write(`name ${seat}`, name, { x, y: y - 18, size: 36, color, maxWidth, alpha });
    const below = { x, y: y + 23, size: 27, color: isLit ? INK : MUTED, maxWidth };
    marks.write(`detail ${seat}`, away ? `${detail} · away` : detail, below);
  }

  function drawLobby(): void {
    for (let seat = 0; seat < MAX_PLAYERS; seat++) {
      const box = plateBox(seat, MAX_PLAYERS, width);
      const { x, y, height } = box;
      const taken = match.seats[seat];
      if (taken) {
        drawPlate({ seat, detail: taken.bot ? "Bot" : "Seated", isLit: false }, box);
        continue;
      }
      marks.shapes
        .roundRect(x - box.width / 2, y - height / 2, box.width, height, 18)
        .fill("#0b2f22")
        .stroke({ width: 3, color: CREAM, alpha: 0.25 });
      const lettering = { x, y, size: 26, color: CREAM, maxWidth: box.width, alpha: 0.45 };
      marks.write(`free ${seat}`, "Free seat", lettering);
    }
  }

  function drawSeat(now: Moment, seat: Seat, box: Box): PlacedCard[] {
    const { table } = now;
    const player = table.players[seat];
    const hasWon = now.caughtUp && (match.outcome?.winners.includes(seat) ?? false);
    const stake = stakeText(match, now, seat);
    const hasCards = player.hands.length > 0;
    const detail = standingText(table, player);
    drawPlate({ seat, detail, isLit: hasWon || isDeciding(match, now, seat) }, box);
    if (!hasCards) {
      const spot = { x: box.x, y: box.y - 160, radius: Math.min(80, box.width / 2 - 4) };
      marks.shapes
        .circle(spot.x, spot.y, spot.radius)
        .stroke({ width: 3, color: GOLD, alpha: 0.5 });
      const lettering = { ...spot, size: 28, color: CREAM, maxWidth: 1.75 * spot.radius };
      marks.write(`stake ${seat}`, stake, lettering);
    }

    const counts = player.hands.map((hand) => hand.cards.length);
    const layouts = layHands(counts, box);
    if (hasCards && table.rules === "casino") {
      const y = stakeY(layouts, box);
      if (table.stage === "settled") {
        const label = { text: stake, tone: gainTone(player) };
        marks.badge(`stake ${seat}`, label, { ...box, y, height: 1.15 * BADGE_HEIGHT });
      } else if (player.insurance > 0) {
        marks.chip(`stake ${seat}`, betOf(player), box.x - 42, y);
        marks.chip(`insurance ${seat}`, player.insurance, box.x + 42, y);
      } else marks.chip(`stake ${seat}`, betOf(player), box.x, y);
    }

    const copies: Record<number, number> = {};
    return layouts.flatMap((layout, index) => {
      const hand = player.hands[index];
      const isInPlay = turnOf(now) === seat && openHand(player) === hand;
      marks.badge(`score ${seat} ${index}`, handLabel(player, hand, isInPlay), layout.badge);
      // Keyed by the card and not by its place, so that a split slides it to its new hand.
      return hand.cards.map((face, place) => {
        copies[face] = (copies[face] ?? 0) + 1;
        const key = `${table.round} ${seat} ${face} ${copies[face]}`;
        return { key, face, box: layout.cards[place] };
      });
    });
  }

  function drawDealer(now: Moment): PlacedCard[] {
    const { table } = now;
    const faces = dealerFaces(now);
    const boxes = fan(faces.length, DEALER_BOX);
    if (faces.length > 0) {
      const x = boxes[0].x - boxes[0].width / 2 - 115;
      marks.write("dealer", "Dealer", { x, y: 104, size: 30, color: MUTED, maxWidth: 200 });
      const badge = { x, y: 160, width: 200, height: 1.15 * BADGE_HEIGHT };
      marks.badge("dealer's score", dealerLabel(table, now.hole), badge);
    }
    const { x } = shoeBox();
    const small = { x: x + 10, size: 26, color: MUTED, maxWidth: 260 };
    marks.write("round", roundText(table), { ...small, y: 194, size: 32, color: CREAM });
    marks.write("shoe", `Shoe ${table.shoe} · ${table.cardsLeft} cards`, { ...small, y: 228 });
    marks.write("commitment", commitmentText(match), { ...small, y: 257, size: 18, alpha: 0.8 });
    return faces.map((face, i) => ({ key: `${table.round} dealer ${i}`, face, box: boxes[i] }));
  }

  function drawHeadline(now: Moment): void {
    const y = HEADLINE_Y;
    const lettering = { x: 0, y, size: 62, color: CREAM, maxWidth: width - 640 };
    const taken = marks.write("headline", headline(match, now), lettering);
    const motto = { x: 0, y: y + 66, size: 22, color: GOLD, maxWidth: width - 640, alpha: 0.7 };
    if (!isCrowded(now.table, width, motto.y + motto.size / 2)) {
      marks.write("motto", MOTTOES[now.table.rules], motto);
    }

    const seconds = secondsLeft(match, now);
    // A seat's own clock is beside its buttons.
    if (seconds === undefined || match.canMove) return;
    const x = taken / 2 + 60;
    const start = -Math.PI / 2;
    const end = start + (2 * Math.PI * seconds * 1000) / DECISION_MS;
    marks.shapes.circle(x, y, 36).fill("#07231a");
    marks.shapes
      .moveTo(x, y - 36)
      .arc(x, y, 36, start, end)
      .stroke({ width: 7, color: GOLD });
    marks.write("clock", `${seconds}`, { x, y, size: 36, color: CREAM, maxWidth: 56 });
  }

  function redraw(atOnce: boolean): void {
    const now = moment;
    const shoe = shoeBox();
    pile.visible = now !== undefined;
    pile.position.set(shoe.x, shoe.y);
    marks.begin(stage.pixelRatio * stage.root.scale.x);
    const placed: PlacedCard[] = [];
    if (now) {
      const seats = seatsShown(now.table);
      placed.push(...drawDealer(now));
      seats.forEach((seat, i) =>
        placed.push(...drawSeat(now, seat, plateBox(i, seats.length, width))),
      );
      drawHeadline(now);
    } else drawLobby();
    marks.end();
    const path = { shoe, tray: { ...shoe, x: -width / 3, y: -HEIGHT / 2 } };
    cards.place(placed, atOnce || prefersReducedMotion() ? undefined : path);
    stage.wake();
  }

  stage.run({
    resize(widthPx, heightPx) {
      const scale = Math.min(widthPx / MIN_WIDTH, heightPx / HEIGHT);
      width = Math.min(widthPx / scale, MAX_WIDTH);
      stage.root.scale.set(scale);
      stage.root.position.set(widthPx / 2, (heightPx - HEIGHT * scale) / 2);
      drawFelt(felt, width);
      redraw(true);
    },
    frame: (deltaMs) => cards.step(deltaMs),
  });

  return {
    draw(now) {
      moment = now;
      redraw(now?.kind === "jump");
    },
    destroy() {
      stage.destroy();
      cards.destroy();
    },
  };
}

/** Whether any seat's cards or stake reach up to this line. */
function isCrowded(table: Shared, width: number, line: number): boolean {
  return seatsShown(table).some((seat, index, seats) => {
    const plate = plateBox(index, seats.length, width);
    const counts = table.players[seat].hands.map(({ cards }) => cards.length);
    const reach = table.rules === "casino" ? STAKE_REACH : -STAKE_GAP;
    return counts.length > 0 && stakeY(layHands(counts, plate), plate) - reach < line;
  });
}

/** The cloth itself is the element's background. This is the rail, and the floor beyond it. */
function drawFelt(felt: Graphics, width: number): void {
  // The curve that the name plates follow, carried on past both edges of the screen.
  const reach = 1.2 * width;
  const curve = (y: number): { x: number; y: number }[] =>
    Array.from({ length: RAIL_POINTS + 1 }, (_, index) => {
      const x = reach * ((2 * index) / RAIL_POINTS - 1);
      return { x, y: y - riseAt(x, width) };
    });
  const rail = (y: number): Graphics => felt.poly(curve(y), false);
  const corners = [reach, -reach].map((x) => ({ x, y: 4 * HEIGHT }));
  felt.clear();
  felt.poly([...curve(HEIGHT - 60), ...corners]).fill("#0b1210");
  rail(HEIGHT - 104).stroke({ width: 30, color: "#000", alpha: 0.2 });
  rail(HEIGHT - 60).stroke({ width: 84, color: "#3d2415" });
  rail(HEIGHT - 76).stroke({ width: 26, color: "#5a3720", alpha: 0.7 });
  rail(HEIGHT - 102).stroke({ width: 3, color: GOLD, alpha: 0.6 });
}
