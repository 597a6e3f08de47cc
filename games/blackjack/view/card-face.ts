import { rankOf, suitOf, type Card } from "../rules/cards.ts";

/** A card, or the back of one. */
export type Face = Card | "back";

/** Width over height. */
export const CARD_SHAPE = 5 / 7;

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const RANK_NAMES: Record<string, string> = { A: "ace", J: "jack", Q: "queen", K: "king" };
const RED = "#c8202f";
const BLACK = "#1c2230";
const PAPER = "#fdfbf5";
const GOLD = "#d9a92e";

/** Each outline fills a square from −50 to 50. */
const SUITS = [
  { name: "diamonds", sign: "♦", outline: "M0-50Q16-22 40 0Q16 22 0 50Q-16 22-40 0Q-16-22 0-50Z" },
  {
    name: "hearts",
    sign: "♥",
    outline: "M0 48C-18 22-46 4-46-21C-46-50-8-55 0-25C8-55 46-50 46-21C46 4 18 22 0 48Z",
  },
  {
    name: "spades",
    sign: "♠",
    outline:
      "M0-50C-16-26-45-12-45 12C-45 36-15 40-4 22Q-6 40-17 50H17Q6 40 4 22C15 40 45 36 45 12C45-12 16-26 0-50Z",
  },
  {
    name: "clubs",
    sign: "♣",
    outline: "M-14-9A23 23 0 1 1 14-9A23 23 0 1 1 4 20Q6 40 17 50H-17Q-6 40-4 20A23 23 0 1 1-14-9Z",
  },
];

/** The headgear of the jack, the queen and the king, in the same square. */
const COURTS: Record<string, string | undefined> = {
  J: "M-46 30Q-46-22 4-20Q20-44 50-46Q42-22 28-10Q44 4 44 30Z",
  Q: "M-38 30L-50-14Q-30 4-24-28Q-10-2 0-42Q10-2 24-28Q30 4 50-14L38 30Z",
  K: "M-42 30L-50-34L-22-6L0-46L22-6L50-34L42 30Z",
};

/** The page's typeface, for drawing on a canvas. */
export function pageFont(): string {
  return getComputedStyle(document.body).fontFamily;
}

export function isRed(card: Card): boolean {
  return suitOf(card) < 2;
}

/** "queen of hearts" */
export function cardName(face: Face): string {
  if (face === "back") return "a card face down";
  const rank = RANKS[rankOf(face)];
  return `${RANK_NAMES[rank] ?? rank} of ${SUITS[suitOf(face)].name}`;
}

/** "Q♥", with the selector that keeps phones from drawing the suit as an emoji. */
export function cardSign(card: Card): string {
  return `${RANKS[rankOf(card)]}${SUITS[suitOf(card)].sign}\ufe0e`;
}

/** The index is large and in one corner, so that a fanned hand reads across a room. */
export function paintCard(face: Face, heightPx: number): HTMLCanvasElement {
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(heightPx * CARD_SHAPE);
  canvas.height = heightPx;
  const pen = canvas.getContext("2d")!;
  pen.scale(canvas.width / 100, canvas.height / 140);
  pen.roundRect(0.6, 0.6, 98.8, 138.8, 9);
  pen.fillStyle = PAPER;
  pen.fill();
  pen.strokeStyle = "#8d8a80";
  pen.stroke();
  if (face === "back") paintBack(pen);
  else paintFront(pen, face);
  return canvas;
}

function paintFront(pen: CanvasRenderingContext2D, card: Card): void {
  const rank = RANKS[rankOf(card)];
  const { outline } = SUITS[suitOf(card)];
  const ink = isRed(card) ? RED : BLACK;
  pen.fillStyle = ink;
  pen.font = `700 44px ${pageFont()}`;
  pen.textAlign = "center";
  pen.fillText(rank, 22, 40, 36);
  stamp(pen, outline, ink, [22, 63, 25]);
  const court = COURTS[rank];
  if (court) stamp(pen, court, GOLD, [69, 70, 42]);
  stamp(pen, outline, ink, court ? [69, 108, 44] : [69, 104, 50]);
}

function paintBack(pen: CanvasRenderingContext2D): void {
  pen.beginPath();
  pen.roundRect(6, 6, 88, 128, 5);
  pen.fillStyle = "#8f1d2c";
  pen.fill();
  pen.clip();
  for (let row = 0; row <= 14; row++) {
    for (let x = row % 2 === 0 ? 2 : 10; x < 100; x += 16) {
      stamp(pen, SUITS[0].outline, "#b8434d", [x, 10 * row, 15]);
    }
  }
  stamp(pen, SUITS[0].outline, "#8f1d2c", [50, 70, 74]);
  stamp(pen, SUITS[2].outline, GOLD, [50, 68, 30]);
}

function stamp(
  pen: CanvasRenderingContext2D,
  outline: string,
  color: string,
  [x, y, size]: [x: number, y: number, size: number],
): void {
  pen.save();
  pen.translate(x, y);
  pen.scale(size / 100, size / 100);
  pen.fillStyle = color;
  pen.fill(new Path2D(outline));
  pen.restore();
}
