// The world of a match, and what each player knows of it.
import type { Random, Seat } from "roomwright";

export type Role = "wolf" | "seer" | "doctor" | "villager";

/** Anyone may say that they are the seer, and what they saw. */
export interface Claim {
  day: number;
  by: Seat;
  about: Seat;
  wolf: boolean;
}

/** How a night or a vote ended, or that a player left. */
export interface News {
  day: number;
  of: "night" | "vote" | "leaving";
  victim: Seat | null;
  votes?: (Seat | null)[];
}

export interface World {
  phase: "night" | "talk" | "vote" | "verdict" | "over";
  /** 0 until the first night. */
  day: number;
  seconds: { night: number; talk: number };
  roles: Role[];
  alive: boolean[];
  /** Whom each seat has picked in this night or vote. */
  picks: (Seat | null)[];
  /** The last wolf to pick decides. */
  prey: Seat | null;
  /** Whose roles the seer has seen. */
  seen: Seat[];
  /** At whom each seat points in today's talk. */
  accused: (Seat | null)[];
  claims: Claim[];
  news: News[];
}

export function castOf(players: number): Role[] {
  const special: Role[] = players < 7 ? ["wolf", "seer"] : ["wolf", "wolf", "seer", "doctor"];
  return Array.from({ length: players }, (_, index) => special[index] ?? "villager");
}

export const seatsWhere = <Item>(items: Item[], test: (item: Item) => boolean): Seat[] =>
  items.flatMap((item, seat) => (test(item) ? [seat] : []));
export const living = ({ alive }: { alive: boolean[] }) => seatsWhere(alive, (is) => is);
export const wolves = ({ roles }: World) => seatsWhere(roles, (role) => role === "wolf");

/** Whether a seat, or the public, knows the role of another. The dead know all. */
export function knows(world: World, seat: Seat | undefined, other: Seat): boolean {
  if (world.phase === "over" || !world.alive[other] || other === seat) return true;
  if (seat === undefined) return false;
  const role = world.roles[seat];
  if (role === "seer" && world.seen.includes(other)) return true;
  return !world.alive[seat] || (role === "wolf" && world.roles[other] === "wolf");
}

export const rolesKnownTo = (world: World, seat?: Seat) =>
  world.roles.map((role, other) => (knows(world, seat, other) ? role : null));

export function scramble(world: World, seat: Seat | undefined, random: Random): void {
  const role = seat === undefined ? undefined : world.roles[seat];
  const unknown = [...world.roles.keys()].filter((other) => !knows(world, seat, other));
  const roles = random.shuffle(unknown.map((other) => world.roles[other]));
  unknown.forEach((other, index) => (world.roles[other] = roles[index]));
  const anyPick = () => random.pick([...living(world), null]);
  world.picks = world.picks.map((pick, picker) => (picker === seat ? pick : anyPick()));
  if (role !== "wolf") world.prey = anyPick();
  if (role !== "seer") world.seen = world.seen.map(() => random.int(world.roles.length));
}
