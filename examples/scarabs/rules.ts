// Scarabs: two against two, roll the sun into the other team's burrow.
import { tickRules, z } from "roomwright";
import { BALL_RADIUS, BEETLE_RADIUS, Court, LENGTH, TICKS_PER_SECOND } from "./court.ts";
import type { Motion, Point } from "./court.ts";

/** The first defends the burrow on the left. */
export const TEAMS = ["lapis", "carnelian"] as const;
export type Team = (typeof TEAMS)[number];

const GOALS_TO_WIN = 3;
/** How near the ball's middle must be to a beetle's for a flick. */
export const REACH = BEETLE_RADIUS + BALL_RADIUS + 0.45;
export const FLICK_TICKS = 24;
export const CHOOSING_TICKS = 12 * TICKS_PER_SECOND;
const [PUSH, FLICK] = [0.5, 5];

/** Its `id` changes at each kickoff, so it is not drawn sliding back to its place. */
interface Thing extends Point {
  id: number;
}

export interface Beetle extends Thing {
  team: Team | null;
  /** Ticks until it can flick again. */
  rest: number;
}

export interface World {
  phase: "teams" | "kickoff" | "play" | "goal";
  /** Ticks left of a phase other than play, and of play. */
  pause: number;
  clock: number;
  goals: Record<Team, number>;
  court: Court;
  ball: Thing;
  beetles: Beetle[];
}

const seconds = (count: number) => count * TICKS_PER_SECOND;
/** The way along x in which a team attacks. */
export const wayOf = (team: Team | null) => (team === "lapis" ? 1 : -1);
export const seatsOf = ({ beetles }: World, team: Team) =>
  beetles.flatMap((beetle, seat) => (beetle.team === team ? seat : []));
export const openTeams = (world: World) => TEAMS.filter((team) => seatsOf(world, team).length < 2);

/** Copies the bodies' places to where `smooth`, the view and the bots find them. */
function look({ court, ball, beetles }: World) {
  const things = [ball, ...beetles];
  court.motions().forEach(([x, y], index) => {
    Object.assign(things[index], { x: Math.fround(x), y: Math.fround(y) });
  });
}

function kickOff(world: World) {
  const { court, ball, beetles } = world;
  for (const beetle of beetles) beetle.team ??= openTeams(world)[0];
  const places = beetles.map(({ team }, seat): Motion => {
    const [x, y] = seatsOf(world, team!)[0] === seat ? [-3.5, 1.2] : [-7.5, -1];
    return [x * wayOf(team), y * wayOf(team), 0, 0];
  });
  court.place([[0, 0, 0, 0], ...places]);
  for (const thing of [ball, ...beetles]) thing.id++;
  Object.assign(world, { phase: "kickoff", pause: seconds(1) });
}

function flick({ court, ball }: World, beetle: Beetle) {
  beetle.rest = FLICK_TICKS;
  const [x, y] = [ball.x - beetle.x, ball.y - beetle.y];
  const far = Math.hypot(x, y);
  if (far > REACH) return;
  const impulse = { x: (FLICK * x) / far, y: (FLICK * y) / far };
  court.ball.applyLinearImpulse(impulse, court.ball.getPosition());
}

const axis = z.number().min(-1).max(1).default(0);

export const rules = tickRules({
  options: z.object({ minutes: z.int().min(1).max(10).default(2).meta({ title: "Minutes" }) }),
  seats: 4,
  ticksPerSecond: TICKS_PER_SECOND,
  classes: [{ of: Court, save: (court) => court.motions(), restore: (saved) => new Court(saved) }],
  input: z.object({ dx: axis, dy: axis, flick: z.boolean().default(false) }),

  setup({ minutes }, { seats }): World {
    const beetles = seats.map((seat) => ({
      x: 3 * seat - 4.5,
      y: 3.5,
      id: 0,
      team: null,
      rest: 0,
    }));
    const ball = { x: 0, y: 1, id: 0 };
    return {
      phase: "teams",
      pause: CHOOSING_TICKS,
      clock: seconds(60 * minutes),
      goals: { lapis: 0, carnelian: 0 },
      court: new Court([ball, ...beetles].map(({ x, y }) => [x, y, 0, 0])),
      ball,
      beetles,
    };
  },

  shared: (world) => world,
  predict: "step",

  move: z.object({ team: z.enum(TEAMS) }),
  moves: ({ shared }) =>
    (shared.phase === "teams" ? openTeams(shared) : []).map((team) => ({ team })),
  play(world, seat, { team }) {
    world.beetles[seat].team = team;
    // The first choice hurries the others.
    world.pause = Math.min(world.pause, seconds(4));
  },

  step(world, inputs, { seats }) {
    const { court, ball, beetles, goals } = world;
    for (const beetle of beetles) beetle.rest = Math.max(0, beetle.rest - 1);
    for (const seat of world.phase === "kickoff" ? [] : seats) {
      const body = court.beetles[seat];
      for (const { dx, dy, flick: flicks } of inputs[seat] ?? []) {
        const push = PUSH / Math.max(1, Math.hypot(dx, dy));
        body.applyLinearImpulse({ x: dx * push, y: dy * push }, body.getPosition());
        if (flicks && beetles[seat].rest === 0) flick(world, beetles[seat]);
      }
    }
    court.step();
    look(world);

    if (world.phase === "play") {
      world.clock--;
      if (Math.abs(ball.x) > LENGTH + BALL_RADIUS) {
        goals[ball.x > 0 ? "lapis" : "carnelian"]++;
        Object.assign(world, { phase: "goal", pause: seconds(1.5) });
      }
    } else if (--world.pause === 0) {
      if (world.phase === "kickoff") world.phase = "play";
      else if (Math.max(goals.lapis, goals.carnelian) === GOALS_TO_WIN) return resultOf(world);
      else kickOff(world);
      look(world);
    }
    if (world.clock === 0) return resultOf(world);

    const teams = TEAMS.map((team) => seatsOf(world, team));
    const present = teams.filter((team) => team.some((seat) => seats.includes(seat)));
    if (world.phase !== "teams" && present.length === 1) {
      return { winners: present[0], teams, reason: "walkover" };
    }
  },

  finish: (world) => resultOf(world),
});

function resultOf(world: World) {
  const teams = TEAMS.map((team) => seatsOf(world, team));
  const lead = world.goals.lapis - world.goals.carnelian;
  const winners = lead === 0 ? [] : teams[lead > 0 ? 0 : 1];
  return { winners, teams: teams.filter((team) => team.length > 0), reason: "goals" };
}
