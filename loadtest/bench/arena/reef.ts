// An arena's simulation, which the game and its baseline share: divers throw darts at drifting krill.
import type { Random } from "../../../rules/random.ts";

export const DIVERS = 40;
export const KRILL = 1200;
export const SIZE = 6000;
export const SIGHT = 700;
export const PATCHES_PER_SECOND = 15;

const SWIM = 6;
const DART_SPEED = 16;
const DART_TICKS = 40;
const RELOAD_TICKS = 12;
const HIT_CELL = 40;

export interface Thing {
  id: number;
  x: number;
  y: number;
}

interface Moving extends Thing {
  vx: number;
  vy: number;
}

export interface Diver extends Thing {
  score: number;
  reload: number;
}

export interface Reef {
  tick: number;
  births: number;
  /** By seat. */
  divers: Diver[];
  krill: Moving[];
  darts: (Moving & { seat: number; ticksLeft: number })[];
}

/** A mouse's heading, each from −1 to 1. */
export interface Steering {
  dx: number;
  dy: number;
  fire: boolean;
}

function place(reef: Reef, random: Random): Thing {
  return { id: reef.births++, x: random.int(SIZE), y: random.int(SIZE) };
}

function newKrill(reef: Reef, random: Random): Moving {
  const { id, x, y } = place(reef, random);
  return { id, x, y, vx: random.int(2) * 2 - 1, vy: random.int(3) - 1 };
}

export function newReef(random: Random): Reef {
  const reef: Reef = { tick: 0, births: 0, divers: [], krill: [], darts: [] };
  while (reef.krill.length < KRILL) reef.krill.push(newKrill(reef, random));
  return reef;
}

export function addDiver(reef: Reef, seat: number, random: Random): void {
  const { id, x, y } = place(reef, random);
  reef.divers[seat] = { id, x, y, score: 0, reload: 0 };
}

function wrapped(at: number): number {
  return (at + SIZE) % SIZE;
}

export function steer(reef: Reef, seat: number, { dx, dy, fire }: Steering): void {
  const diver = reef.divers[seat];
  diver.x = wrapped(diver.x + Math.round(SWIM * dx));
  diver.y = wrapped(diver.y + Math.round(SWIM * dy));
  if (!fire || diver.reload > 0) return;
  diver.reload = RELOAD_TICKS;
  const [vx, vy] = [(DART_SPEED * dx) | 0, (DART_SPEED * dy) | 0];
  const { x, y } = diver;
  reef.darts.push({ id: reef.births++, x, y, vx, vy, seat, ticksLeft: DART_TICKS });
}

function drift(thing: Moving): number {
  thing.x = wrapped(thing.x + thing.vx);
  thing.y = wrapped(thing.y + thing.vy);
  return Math.floor(thing.y / HIT_CELL) * SIZE + Math.floor(thing.x / HIT_CELL);
}

export function advance(reef: Reef, random: Random): void {
  reef.tick++;
  for (const diver of reef.divers) if (diver.reload > 0) diver.reload--;
  reef.darts = reef.darts.filter((dart) => --dart.ticksLeft > 0);
  const dartsByCell = new Map(reef.darts.map((dart) => [drift(dart), dart]));
  reef.krill.forEach((krill, index) => {
    const dart = dartsByCell.get(drift(krill));
    if (!dart) return;
    dart.ticksLeft = 0;
    reef.divers[dart.seat].score++;
    reef.krill[index] = newKrill(reef, random);
  });
}

export function sees(eye: Thing, thing: Thing): boolean {
  return Math.abs(eye.x - thing.x) < SIGHT && Math.abs(eye.y - thing.y) < SIGHT;
}

export function leadersOf({ divers }: Reef): { seat: number; score: number }[] {
  const all = divers.map(({ score }, seat) => ({ seat, score }));
  return all.sort((a, b) => b.score - a.score).slice(0, 10);
}
