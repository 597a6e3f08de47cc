// All that the page says.
import { seatName, type ShownMatch } from "roomwright/client";
import type { Move, rules } from "./rules.ts";
import type { Claim, News, Role } from "./village.ts";

export type Match = ShownMatch<typeof rules>;

export const ROLES: Record<Role, { name: string; task: string; verb: string }> = {
  wolf: { name: "a wolf", task: "Pick your prey. The last wolf to pick decides.", verb: "Hunt" },
  seer: { name: "the seer", task: "Pick someone, and learn what they are.", verb: "Look at" },
  doctor: { name: "the doctor", task: "Pick someone to guard from the wolves.", verb: "Guard" },
  villager: { name: "a villager", task: "You sleep, and hope to wake.", verb: "" },
};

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

export function newsOf(match: Match, { of, victim, votes }: News): string {
  if (victim === null) {
    if (of === "night") return "Nobody died in the night.";
    const voted = votes?.some((target) => target !== null);
    return `${voted ? "The vote was tied" : "Nobody voted"}, and nobody is banished.`;
  }
  const fate = { night: "was killed in the night", vote: "was banished", leaving: "has left" }[of];
  return `${seatName(match, victim)}, ${ROLES[match.view!.shared.roles[victim]!].name}, ${fate}.`;
}

export function claimOf(match: Match, { by, about, wolf }: Claim): string {
  return `${seatName(match, by)} claims to be the seer: ${seatName(match, about)} is ${wolf ? "a" : "no"} wolf.`;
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
  if (role === "seer")
    return `${seatName(match, own.pick)} is ${ROLES[own.roles[own.pick]!].name}.`;
  return role === "wolf"
    ? `The prey is ${seatName(match, own.prey!)}.`
    : `You guard ${seatName(match, own.pick)}.`;
}

export function labelOf(match: Match, move: Move): string {
  const { phase } = match.view!.shared;
  if (move.type === "pass") return phase === "vote" ? "Abstain" : "Ready to vote";
  if (move.type === "claim") return move.wolf ? "Claim: wolf" : "Claim: no wolf";
  if (move.type === "accuse") return "Accuse";
  return `${phase === "vote" ? "Banish" : ROLES[roleOf(match)!].verb} ${seatName(match, move.target, 14)}`;
}
