import type { Channel } from "../../rules/channels.ts";
import type { Rules, Seat } from "../../rules/contract.ts";
import { canonicalJson, isRecord, sameData } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { Machine } from "../../rules/machine.ts";
import { sight } from "../../rules/sight.ts";
import type { MatchState } from "../../rules/state.ts";
import { differenceOf } from "./fault.ts";

export type Viewer = Seat | "public";

/** What is known of one field of `own`, over all of a game's trials. */
export interface OwnField {
  /** The first value that it was seen with, in JSON. */
  first: string;
  varies: boolean;
  /** Scrambling for somebody else has changed it. */
  redrawn: boolean;
}

export const nameOf = (viewer: Viewer): string =>
  viewer === "public" ? "the public" : `seat ${viewer}`;
const seatOf = (viewer: Viewer): Seat | undefined => (viewer === "public" ? undefined : viewer);

/** A copy of the state in which all that the viewer must not know is redrawn. */
export function scrambled(
  { rules, header }: Machine,
  json: string,
  viewer: Viewer,
  draw = 0,
): MatchState {
  const { state } = new Machine(rules, header, json);
  const labels = draw === 0 ? [] : [draw];
  rules.scramble!(
    state.world,
    seatOf(viewer),
    seededRandom("scramble", header.seed ?? "", viewer, ...labels),
  );
  return state;
}

/** What the viewer sees differently in `other`, a scrambled copy of the machine's state. */
export function leakInView(
  { rules, state }: Machine,
  other: MatchState,
  viewer: Viewer,
): string | undefined {
  const difference = differenceOf(sightOf(rules, state, viewer), sightOf(rules, other, viewer), "");
  if (!difference) return undefined;
  const { path, one, other: then } = difference;
  return `${path} goes from ${one} to ${then} when scramble() redraws what ${nameOf(viewer)} must not know.`;
}

/** The view, and the chat channels that go with it. */
export function sightOf(rules: Rules, state: MatchState, viewer: Viewer): object {
  const { view, channels } = sight({ machine: { rules, state } }, viewer);
  const shownOf = ({ name, readers }: Channel): string =>
    readers === "everyone" ? name : `${name} (private)`;
  return { ...view, "chat()": channels?.map(shownOf) };
}

/** Notes which fields of the other seats' `own` a scramble for the viewer has changed. */
export function noteRedrawn(
  fields: Map<string, OwnField>,
  { rules, state }: Machine,
  other: MatchState,
  viewer: Viewer,
): void {
  if (!rules.own) return;
  for (const seat of state.seats.keys()) {
    if (seat === viewer) continue;
    const [real, redrawn] = [state, other].map(({ world }) => rules.own!(world, seat));
    for (const [path, one, then] of fieldsOf(real, redrawn)) {
      const first = canonicalJson(one);
      const field = fields.get(path) ?? { first, varies: false, redrawn: false };
      field.varies ||= first !== field.first;
      field.redrawn ||= !sameData(one, then);
      fields.set(path, field);
    }
  }
}

function fieldsOf(own: unknown, other: unknown): [string, unknown, unknown][] {
  if (!isRecord(own) || !isRecord(other)) return [["own", own, other]];
  return Object.keys(own).map((key) => [`own.${key}`, own[key], other[key]]);
}
