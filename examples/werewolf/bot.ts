import type { Bot, BotTurn, Seat, ViewOf } from "roomwright";
import type { Move, rules } from "./rules.ts";
import { living } from "./village.ts";

type View = ViewOf<typeof rules>;

/** How far a bot strays from its own judgement. */
const WHIM = { easy: 6, medium: 2, hard: 0.8 };

/** Whether a seat's claim to be the seer has proved false, going by the roles that are known. */
function hasLied({ shared }: View, roles: View["own"]["roles"], seat: Seat): boolean {
  const claims = shared.claims.filter(({ by }) => by === seat);
  const seer = roles.indexOf("seer");
  if (claims.length > 0 && seer >= 0 && seer !== seat) return true;
  return claims.some(({ about, wolf }) => roles[about] && (roles[about] === "wolf") !== wolf);
}

/** How much a seat looks like a wolf to one who knows `roles`. */
function suspicionOf(view: View, roles: View["own"]["roles"], seat: Seat): number {
  const { claims, news, accused } = view.shared;
  if (roles[seat]) return roles[seat] === "wolf" ? 100 : -100;
  if (hasLied(view, roles, seat)) return 20;
  let suspicion = accused.filter((other) => other === seat).length;
  for (const { by, about, wolf } of claims) {
    if (hasLied(view, roles, by)) continue;
    if (about === seat) suspicion += (wolf ? 1 : -1) * (roles[by] === "seer" ? 30 : 6);
    if (by === seat) suspicion -= 1;
  }
  for (const { votes } of news) {
    const role = roles[votes?.[seat] ?? -1];
    if (role) suspicion += role === "wolf" ? -2 : 1;
  }
  return suspicion;
}

/** The seer tells of a wolf, and of anyone once it has come out. A wolf sometimes bluffs. */
function claimOf(view: View, { seat, random }: BotTurn, suspect: Seat): Move | undefined {
  const { shared, own } = view;
  const mine = shared.claims.filter(({ by }) => by === seat);
  if (mine.some(({ day }) => day === shared.day)) return undefined;
  const untold = living(shared).filter(
    (other) => other !== seat && !mine.some(({ about }) => about === other),
  );
  if (own.roles[seat] === "seer") {
    const wolf = untold.find((other) => own.roles[other] === "wolf");
    const target = wolf ?? (shared.day > 1 ? untold.find((other) => own.roles[other]) : undefined);
    return target === undefined ? undefined : { type: "claim", target, wolf: wolf !== undefined };
  }
  if (own.roles[seat] !== "wolf" || shared.roles.includes("seer")) return undefined;
  const accuser = shared.claims.find(({ about, wolf }) => about === seat && wolf)?.by;
  const target = accuser ?? (random.int(8) === 0 ? suspect : undefined);
  return target !== undefined && untold.includes(target)
    ? { type: "claim", target, wolf: true }
    : undefined;
}

export const bot: Bot<typeof rules> = {
  paceMs: 2000,
  move(view, turn) {
    const { shared, own } = view;
    const { seat, level, random } = turn;
    const role = own.roles[seat];
    const others = living(shared).filter((other) => other !== seat);
    const best = (seats: Seat[], worthOf: (other: Seat) => number): Seat | undefined =>
      seats
        .map((other) => ({ other, worth: worthOf(other) + WHIM[level] * random.float() }))
        .sort((a, b) => b.worth - a.worth)[0]?.other;
    // A wolf goes by what the village knows, and never turns on the pack.
    const roles = role === "wolf" ? shared.roles : own.roles;
    const strangers = others.filter((other) => own.roles[other] === null);
    const suspicion = (other: Seat) => suspicionOf(view, roles, other);

    if (shared.phase === "night") {
      const standing = (other: Seat) =>
        (shared.claims.some(({ by }) => by === other) && !hasLied(view, own.roles, other)
          ? 10
          : 0) -
        suspicion(other) / 10;
      // The pack's prey may have left since it was picked.
      const prey = strangers.find((other) => other === own.prey);
      const target =
        role === "seer" ? best(strangers, suspicion) : (prey ?? best(strangers, standing));
      return target === undefined ? undefined : { type: "pick", target };
    }
    const suspect = best(role === "wolf" ? strangers : others, suspicion)!;
    if (shared.phase === "vote") return { type: "pick", target: suspect };
    const claim = claimOf(view, turn, suspect);
    if (claim) return claim;
    return shared.accused[seat] === null ? { type: "accuse", target: suspect } : { type: "pass" };
  },
};
