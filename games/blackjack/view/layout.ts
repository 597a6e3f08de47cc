// Where things lie on the table, in units of a 900th of its height. x is measured from the middle.
import { CARD_SHAPE } from "./card-face.ts";

export const HEIGHT = 900;
export const MIN_WIDTH = 1200;
export const MAX_WIDTH = 1800;
export const DEALER_BOX: Box = { x: 0, y: 138, width: 520, height: 190 };
const PLATE_HEIGHT = 96;
export const BADGE_HEIGHT = 52;
/** From the top of a seat's cards to the middle of its stake. */
export const STAKE_GAP = 48;

const MAX_SEAT_WIDTH = 400;
const MAX_CARD_HEIGHT = 200;
const HANDS_HEIGHT = 300;
/** How much of a covered card shows its index: of its width, and of its height. */
const STEP_X = 0.44;
const STEP_Y = 0.54;
const MAX_ROWS = 4;

/** By its centre. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface HandLayout {
  cards: Box[];
  badge: Box;
}

/** How far the rail has curved up from its lowest point. */
export function riseAt(x: number, tableWidth: number): number {
  return 110 * ((2 * x) / tableWidth) ** 2;
}

/** The name plate of one of `count` seats, which follow the curve of the rail. */
export function plateBox(index: number, count: number, tableWidth: number): Box {
  const pitch = Math.min((tableWidth - 40) / count, MAX_SEAT_WIDTH);
  const x = (index - (count - 1) / 2) * pitch;
  return { x, y: HEIGHT - 76 - riseAt(x, tableWidth), width: pitch - 14, height: PLATE_HEIGHT };
}

/** Overlaps cards in as many rows as makes them largest, with every index showing. */
export function fan(count: number, box: Box): Box[] {
  let best = { height: 0, columns: 1, rows: 1 };
  for (let rows = 1; rows <= MAX_ROWS; rows++) {
    const columns = Math.ceil(Math.max(count, 2) / rows);
    const height = Math.min(
      MAX_CARD_HEIGHT,
      box.width / (1 + STEP_X * (columns - 1)) / CARD_SHAPE,
      box.height / (1 + STEP_Y * (rows - 1)),
    );
    if (height > best.height) best = { height, columns, rows };
  }
  const { height, columns, rows } = best;
  const width = height * CARD_SHAPE;
  const bottom = box.y + (box.height - height) / 2;
  return Array.from({ length: count }, (_, index) => ({
    x: box.x + ((index % columns) - (columns - 1) / 2) * STEP_X * width,
    y: bottom - (rows - 1 - Math.floor(index / columns)) * STEP_Y * height,
    width,
    height,
  }));
}

/** A seat's hands above its plate, side by side or stacked, whichever keeps the cards larger. */
export function layHands(cardCounts: readonly number[], plate: Box): HandLayout[] {
  const smallest = (hands: HandLayout[]): number =>
    Math.min(...hands.flatMap(({ cards }) => cards.map(({ height }) => height)));
  const [stacked, paired] = [1, 2].map((columns) => layGrid(cardCounts, plate, columns));
  return cardCounts.length > 1 && smallest(paired) >= smallest(stacked) ? paired : stacked;
}

/** Where a seat's stake lies, above its cards. */
export function stakeY(hands: readonly HandLayout[], plate: Box): number {
  const tops = hands.flatMap(({ cards }) => cards.map(({ y, height }) => y - height / 2));
  return Math.min(plate.y - 290, ...tops) - STAKE_GAP;
}

function layGrid(cardCounts: readonly number[], plate: Box, columns: number): HandLayout[] {
  const rows = Math.ceil(cardCounts.length / columns);
  const width = plate.width / columns;
  const height = HANDS_HEIGHT / rows;
  const badgeHeight = rows > 1 ? 0.7 * BADGE_HEIGHT : BADGE_HEIGHT;
  const top = plate.y - plate.height / 2 - 6 - HANDS_HEIGHT;
  return cardCounts.map((count, index) => {
    const x = plate.x + ((index % columns) - (columns - 1) / 2) * width;
    const bottom = top + (Math.floor(index / columns) + 1) * height;
    const room = height - badgeHeight - 12;
    return {
      cards: fan(count, { x, y: bottom - height + 2 + room / 2, width: width - 8, height: room }),
      badge: { x, y: bottom - badgeHeight / 2 - 4, width: width - 4, height: badgeHeight },
    };
  });
}
