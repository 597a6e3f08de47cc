import { turnRules, z, type Outcome, type Seat } from "roomwright";
import {
  castOf,
  living,
  rolesKnownTo,
  scramble,
  seatsWhere,
  wolves,
  type World,
} from "./village.ts";

const VOTE_MS = 30_000;
const VERDICT_MS = 6000;

const target = z.int();
const move = z.discriminatedUnion("type", [
  z.object({ type: z.literal("pick"), target }),
  z.object({ type: z.literal("accuse"), target }),
  z.object({ type: z.literal("claim"), target, wolf: z.boolean() }),
  z.object({ type: z.literal("pass") }),
]);
export type Move = z.infer<typeof move>;

function bury(world: World, of: "night" | "vote" | "leaving", victim: Seat | null): void {
  if (victim !== null) world.alive[victim] = false;
  world.news.push({
    day: world.day,
    of,
    victim,
    ...(of === "vote" && { votes: [...world.picks] }),
  });
}

function endNight(world: World): void {
  const { prey, picks, roles, alive } = world;
  const dies = prey !== null && alive[prey] && prey !== picks[roles.indexOf("doctor")];
  bury(world, "night", dies ? prey : null);
}

/** Whoever has the most votes is banished. A tie spares everyone. */
function endVote(world: World): void {
  const votesFor = (seat: Seat) => world.picks.filter((pick) => pick === seat).length;
  const [first, second] = living(world).sort((a, b) => votesFor(b) - votesFor(a));
  bury(world, "vote", votesFor(first) > votesFor(second) ? first : null);
}

function outcomeOf(world: World): Outcome | undefined {
  const pack = wolves(world);
  const village = seatsWhere(world.roles, (role) => role !== "wolf");
  const left = pack.filter((seat) => world.alive[seat]).length;
  if (left > 0 && 2 * left < living(world).length) return undefined;
  const [winners, reason] = left === 0 ? [village, "village"] : [pack, "wolves"];
  return { winners, reason, teams: [village, pack] };
}

const FOLLOWS = {
  night: "talk",
  talk: "vote",
  vote: "verdict",
  verdict: "night",
  over: "over",
} as const;

export const rules = turnRules({
  options: z.object({
    night: z.int().min(5).max(120).default(20).meta({ title: "Seconds of night" }),
    talk: z.int().min(10).max(600).default(120).meta({
      title: "Seconds to talk",
      description: "The vote begins sooner once everyone is ready.",
    }),
  }),
  seats: () => ({ min: 5, max: 10 }),
  move,

  setup: (seconds, { seats, random }): World => ({
    phase: "verdict",
    day: 0,
    seconds,
    roles: random.shuffle(castOf(seats.length)),
    alive: seats.map(() => true),
    picks: [],
    prey: null,
    seen: [],
    accused: [],
    claims: [],
    news: [],
  }),

  shared(world) {
    const { phase, day, alive, accused, claims, news } = world;
    return { phase, day, alive, accused, claims, news, roles: rolesKnownTo(world) };
  },
  own: (world, seat) => ({
    roles: rolesKnownTo(world, seat),
    pick: world.picks[seat],
    prey: world.roles[seat] === "wolf" ? world.prey : null,
  }),
  scramble,
  done: ({ alive }, seat) => !alive[seat],

  chat(world, seat) {
    if (!world.alive[seat]) return { ghosts: seatsWhere(world.alive, (is) => !is) };
    const pack = wolves(world);
    return {
      village: world.phase === "night" ? undefined : "everyone",
      pack: pack.length > 1 && pack.includes(seat) ? pack : undefined,
    };
  },

  moves({ shared, own }, seat) {
    const { phase, day, claims, accused } = shared;
    if (!shared.alive[seat]) return [];
    const others = living(shared).filter((other) => other !== seat);
    const picks = (targets: Seat[]) => targets.map((target): Move => ({ type: "pick", target }));
    if (phase === "night") {
      const role = own.roles[seat];
      if (role === "villager") return [];
      // A wolf spares the pack, and the seer knows some already.
      return picks(others.filter((other) => role === "doctor" || own.roles[other] === null));
    }
    if (phase === "vote") return [...picks(others), { type: "pass" }];
    if (phase !== "talk") return [];
    const hasClaimed = claims.some((claim) => claim.by === seat && claim.day === day);
    const moves: Move[] = [{ type: "pass" }];
    for (const target of others) {
      if (target !== accused[seat]) moves.push({ type: "accuse", target });
      for (const wolf of hasClaimed ? [] : [true, false])
        moves.push({ type: "claim", target, wolf });
    }
    return moves;
  },

  anytime: ({ type }) => type === "accuse" || type === "claim",

  play(world, seat, move) {
    if (move.type === "accuse") world.accused[seat] = move.target;
    if (move.type === "claim")
      world.claims.push({ day: world.day, by: seat, about: move.target, wolf: move.wolf });
    if (move.type !== "pick") return;
    world.picks[seat] = move.target;
    if (world.phase !== "night") return;
    if (world.roles[seat] === "wolf") world.prey = move.target;
    if (world.roles[seat] === "seer") world.seen.push(move.target);
  },

  // Whoever is late just does nothing.
  timeout() {},

  // The dead are not out of the match, since they still win with their team. Only leavers are.
  leave(world, seat, match) {
    if (world.alive[seat]) bury(world, "leaving", seat);
    if (outcomeOf(world)) match.endWait();
  },

  next(world) {
    if (world.phase === "night" && !outcomeOf(world)) endNight(world);
    if (world.phase === "vote" && !outcomeOf(world)) endVote(world);
    const outcome = outcomeOf(world);
    world.phase = outcome ? "over" : FOLLOWS[world.phase];
    world.picks = world.roles.map(() => null);
    world.prey = null;
    if (world.phase !== "vote") world.accused = world.roles.map(() => null);
    if (outcome) return outcome;
    if (world.phase === "verdict") return { wait: [], ms: VERDICT_MS };
    if (world.phase === "vote") return { wait: living(world), ms: VOTE_MS };
    if (world.phase === "talk") return { wait: living(world), ms: 1000 * world.seconds.talk };
    world.day++;
    const awake = living(world).filter((seat) => world.roles[seat] !== "villager");
    return { wait: awake, ms: 1000 * world.seconds.night, secret: true };
  },
});
