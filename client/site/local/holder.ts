// Whose eyes the one screen has, and when it is covered.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Rules } from "../../../rules/contract.ts";
import { isFlow } from "../../../rules/flow/contract.ts";
import { connect } from "../../local/connection.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { isMyTurn } from "../match/turn-bar.tsx";

/** Long enough to see what one's own move did. */
const HANDOVER_MS = 900;

export interface Holding {
  /** The connection of whoever has the device. */
  holder: LiveMatch;
  /** They have yet to say that nobody else is looking. Time stands still meanwhile. */
  covered: boolean;
  /** The others who are still playing, in the order in which the device goes round. */
  others: LiveMatch[];
  handTo(person: LiveMatch): void;
  uncover(): void;
}

export function isIn({ seat, seats }: LiveMatch): boolean {
  return seat !== undefined && !seats[seat].out;
}

/** A flow's questions and log may be for one seat alone. */
function hasSecrets(rules: Rules, { secretWait }: LiveMatch): boolean {
  return secretWait || (rules.secrets ?? (rules.own !== undefined || isFlow(rules)));
}

/** Whom the match is waiting for. In a secret wait, to pass the device to them would give them away. */
function nextOf(party: LiveMatch[]): LiveMatch | undefined {
  if (party[0].secretWait) return undefined;
  return party.find(({ takeback }) => takeback.mustAnswer) ?? party.find(isMyTurn);
}

export function useHolder(party: LiveMatch[], rules: Rules): Holding {
  const [held, setHeld] = useState(() => ({
    holder: nextOf(party) ?? party[0],
    covered: party.length > 1 && hasSecrets(rules, party[0]),
    /** The wait in which someone took the device out of turn, and may keep it. */
    takenIn: undefined as number | undefined,
  }));
  const { holder, covered, takenIn } = held;
  const at = party.indexOf(holder);
  const round = [...party.slice(at), ...party.slice(0, at)];
  const handTo = (person: LiveMatch, wait?: number): void =>
    setHeld({ holder: person, covered: hasSecrets(rules, person), takenIn: wait });

  const next = nextOf(round);
  const keeps = takenIn === holder.wait && !next?.takeback.mustAnswer && isIn(holder);
  const due = covered || keeps || next === holder ? undefined : next;
  useLayoutEffect(() => {
    const timer = due && setTimeout(() => handTo(due), HANDOVER_MS);
    return () => clearTimeout(timer);
  }, [due]);
  useLayoutEffect(() => (covered ? connect().pause() : undefined), [covered]);

  return {
    holder,
    covered,
    others: round.slice(1).filter(isIn),
    handTo: (person) => handTo(person, person.wait),
    uncover: () => setHeld({ ...held, covered: false }),
  };
}
