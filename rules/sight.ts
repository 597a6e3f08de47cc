import { channelsOf, type Channel } from "./channels.ts";
import { isRealTime, type Rules, type Seat, type View } from "./contract.ts";
import { isFlow } from "./flow/contract.ts";
import { ownOf, sentSharedOf, viewOf, withLog, type MatchState, type Viewer } from "./state.ts";
import { NO_TAKEBACK, takebackOf, type Takeback } from "./undo/undo.ts";
import { canMove, legalMoves, waitSeenBy, type SeenWait } from "./waits/wait.ts";

/** All that one viewer may know. Its view may share objects with the world. */
export interface Sight {
  seat: Seat | undefined;
  /** Whose `own` the view has. */
  eyes: Viewer;
  /** Undefined before the start. In a flow it has the question and the log. */
  view: View | undefined;
  wait: SeenWait;
  takeback: Takeback;
  /** Undefined while all share one chat. */
  channels: Channel[] | undefined;
  /** Only if they were asked for. */
  canMove?: boolean;
  moves?: unknown[];
}

interface Seen {
  game?: { spectators?: { live?: boolean } };
  machine: { rules: Rules; state: MatchState };
  /** Present while nobody can move. */
  countdown?: object;
}

interface Looking {
  /** It gets the spectators' view, as a seat that is out may, and whoever watches a replay does. */
  watchesOn?: boolean;
  withMoves?: boolean;
  /** The public sight of the same moment, whose parts need not be made again. */
  open?: Sight;
}

/** Throws what the game's code throws. */
export function sight(
  match: Seen,
  viewer: Viewer,
  { watchesOn, withMoves, open }: Looking = {},
): Sight {
  const { rules, state } = match.machine;
  const { world, phase } = state;
  const seat = typeof viewer === "number" ? viewer : undefined;
  const isKept = viewer === "spectator" && phase !== "over" && !match.game?.spectators?.live;
  const eyes = watchesOn ? "spectator" : isKept ? "public" : viewer;
  let view: View | undefined;
  if (world !== undefined) {
    const shared = open ? open.view!.shared : sentSharedOf(rules, world);
    view = { shared, own: ownOf(rules, world, eyes) } as View;
    if (rules.fixed) view.fixed = open ? open.view!.fixed : rules.fixed(world);
    if (isFlow(rules)) Object.assign(view, rules.flowView(world, seat));
    withLog(view, state);
  }
  const wait = waitSeenBy(state, viewer);
  const seen: Sight = {
    seat,
    eyes,
    view,
    wait,
    takeback: seat === undefined ? NO_TAKEBACK : takebackOf(state, seat),
    channels: viewer === "public" ? undefined : channelsOf(rules, state, seat),
  };
  if (!withMoves) return seen;
  const plays =
    phase === "playing" && seat !== undefined && !state.seats[seat].out && !match.countdown;
  if (isRealTime(rules)) {
    seen.moves =
      plays && rules.moves ? legalMoves(rules, viewOf(rules, world, seat), seat, true) : [];
    return seen;
  }
  seen.moves = plays ? legalMoves(rules, view!, seat, wait.mine) : [];
  seen.canMove = plays && canMove(rules, view!, seat, wait.mine, seen.moves);
  return seen;
}
