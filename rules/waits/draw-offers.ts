import { z, type ZodType } from "zod";
import type { Match, Outcome, Rules, Seat, TurnRules } from "../contract.ts";
import { isRecord } from "../data.ts";

export interface DrawMove {
  draw: "offer" | "accept" | "decline";
}

export interface DrawOffers {
  /** The seats that agree to a draw. Empty from a refusal until the next move, and else absent. */
  drawOffers?: Seat[];
}

/** How the site knows to draw the buttons. */
const MARK = { drawOffers: true };

/** A draw among those who are still in. */
export const AGREED: Outcome = Object.freeze({ winners: [], reason: "agreed" });

const drawMove = z.object({ draw: z.enum(["offer", "accept", "decline"]) });

export function isDrawMove(move: unknown): move is DrawMove {
  return isRecord(move) && "draw" in move;
}

export function takesDrawOffers(rules: Rules): boolean {
  return "drawOffers" in rules;
}

function orDrawMove<Move>(move: ZodType<Move>): ZodType<Move | DrawMove> {
  return z.union([move, drawMove], {
    // A union would only say "Invalid input".
    error({ input, errors }) {
      const [{ path, message }] = errors[isDrawMove(input) ? 1 : 0];
      return path.length > 0 ? `${path.join(".")}: ${message}` : message;
    },
  });
}

function whyNot({ drawOffers }: DrawOffers, seat: Seat, { draw }: DrawMove): string | undefined {
  if (drawOffers?.includes(seat)) return "You have already agreed to a draw.";
  if (draw !== "offer") return drawOffers?.length ? undefined : "No draw is on offer.";
  return drawOffers?.length === 0 ? "The draw was declined. Offer again after a move." : undefined;
}

/**
 * The same rules, in which any seat may offer a draw at any time. It is agreed once all have
 * accepted, and lapses when a seat declines, moves without accepting, or goes out. `moves` lists
 * none of this, so bots play on. The world and `shared` gain a field, and moves may have no `draw`.
 */
export function withDrawOffers<
  Options,
  World extends object,
  Shared extends object,
  Own,
  Move,
  Fixed,
  Event,
>(
  rules: TurnRules<Options, World, Shared, Own, Move, Fixed, Event>,
): TurnRules<Options, World & DrawOffers, Shared & DrawOffers, Own, Move | DrawMove, Fixed, Event> {
  const isAgreed = ({ drawOffers }: DrawOffers, match: Match<Event>): boolean =>
    drawOffers !== undefined && match.seats.every((seat) => drawOffers.includes(seat));
  return {
    ...(rules as typeof rules & { setup(): World & DrawOffers }),
    ...MARK,
    move: orDrawMove(rules.move),
    anytime: (move) => isDrawMove(move) || (rules.anytime?.(move) ?? false),
    shared(world) {
      const shared = rules.shared(world);
      return world.drawOffers ? { ...shared, drawOffers: world.drawOffers } : shared;
    },
    refuse: (view, seat, move) =>
      isDrawMove(move) ? whyNot(view.shared, seat, move) : rules.refuse?.(view, seat, move),
    unlisted: rules.unlisted ? (move) => isDrawMove(move) || rules.unlisted!(move) : isDrawMove,
    undoable: (move) => isDrawMove(move) || (rules.undoable?.(move) ?? false),
    play(world, seat, move, match) {
      if (!isDrawMove(move)) {
        const lapses = world.drawOffers?.includes(seat) === false && !rules.anytime?.(move);
        if (lapses) delete world.drawOffers;
        return rules.play(world, seat, move, match);
      }
      if (match.seats.length === 1) return;
      world.drawOffers = move.draw === "decline" ? [] : [...(world.drawOffers ?? []), seat];
      if (isAgreed(world, match)) match.endWait();
    },
    leave(world, seat, match) {
      delete world.drawOffers;
      return rules.leave?.(world, seat, match);
    },
    next: (world, match) => (isAgreed(world, match) ? AGREED : rules.next(world, match)),
  };
}
