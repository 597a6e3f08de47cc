// All that the page says.
import type { Seat } from "roomwright";
import type { ShownMatch } from "roomwright/client";
import type { Move, rules } from "./rules.ts";
import type { News, Role } from "./village.ts";

export type Match = ShownMatch<typeof rules>;

export const ROLES: Record<Role, { name: string; task: string; verb: string }> = {
  wolf: { name: "a wolf", task: "Pick your prey. The last wolf to pick decides.", verb: "Hunt" },
  seer: { name: "the seer", task: "Pick someone, and learn what they are.", verb: "Look at" },
  doctor: { name: "the doctor", task: "Pick someone to guard from the wolves.", verb: "Guard" },
  villager: { name: "a villager", task: "You sleep, and hope to wake.", verb: "" },
};

export const nameOf = (match: Match, seat: Seat) => match.seats[seat].name;

export function roleOf({ view, seat }: Match): Role | undefined {
  return view!.own?.roles[seat!] ?? undefined;
}

export function titleOf({ view, outcome }: Match): string {
  const { phase, day } = view!.shared;
  if (outcome?.reason === "wolves") return "The wolves win";
  if (outcome) return outcome.reason === "village" ? "The village wins" : "The end";
  return phase === "night"
    ? `Night ${day}`
    : phase === "talk"
      ? `Day ${day}`
      : phase === "vote"
        ? "The vote"
        : "Dusk";
}

export function newsOf(match: Match, { of, victim }: News): string {
  if (victim === null)
    return of === "night"
      ? "Nobody died in the night."
      : "The vote was tied, and nobody is banished.";
  const fate = { night: "was killed in the night", vote: "was banished", leaving: "has left" }[of];
  return `${nameOf(match, victim)}, ${ROLES[match.view!.shared.roles[victim]!].name}, ${fate}.`;
}

/** What this player can do now, or has done. */
export function hintOf(match: Match): string {
  const { shared, own } = match.view!;
  const role = roleOf(match);
  if (match.outcome || shared.phase === "verdict") return "";
  if (!role || !own) return shared.phase === "night" ? "The village sleeps." : "";
  if (!shared.alive[match.seat!])
    return "You are a ghost: you see every role, and still win with your team.";
  if (shared.phase === "talk") return "Tap someone to accuse, or to make a claim.";
  if (shared.phase === "vote")
    return match.canMove
      ? "Who is banished? Votes are sealed until the last."
      : "Waiting for the other votes.";
  if (own.pick === null) return ROLES[role].task;
  if (role === "seer") return `${nameOf(match, own.pick)} is ${ROLES[own.roles[own.pick]!].name}.`;
  return role === "wolf"
    ? `The prey is ${nameOf(match, own.prey!)}.`
    : `You guard ${nameOf(match, own.pick)}.`;
}

export function labelOf(match: Match, move: Move): string {
  const { phase } = match.view!.shared;
  if (move.type === "pass") return phase === "vote" ? "Abstain" : "Ready to vote";
  if (move.type === "claim") return move.wolf ? "Claim: wolf" : "Claim: no wolf";
  if (move.type === "accuse") return "Accuse";
  return `${phase === "vote" ? "Banish" : ROLES[roleOf(match)!].verb} ${nameOf(match, move.target)}`;
}
