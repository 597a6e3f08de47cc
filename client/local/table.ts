import type { Adapter } from "../../match/adapter.ts";
import { Driver } from "../../match/driver.ts";
import type { Opening, Showing, Visitor } from "../../match/match.ts";
import type { DriverServices } from "../../match/services.ts";
import { EnvelopeWriter, takeAside, type Told } from "../../match/telling.ts";
import type { Inputs, View } from "../../rules/contract.ts";
import { copyOf, notPlain } from "../../rules/data.ts";
import { stepsFor } from "../../rules/log.ts";
import type { EnvelopeData } from "../../schema/envelope.ts";
import type { ChatLine, Dismissal } from "../../schema/protocol.ts";
import type { LinkListener } from "../net/link.ts";
import type { LocalFeed } from "./feed.ts";

/** A visitor in the same program as its match. */
export interface Guest extends Visitor, Told {
  readonly listener: LinkListener;
  readonly feed: LocalFeed | undefined;
  /** As they were last shown. Nobody changes them. */
  views?: Pick<View, "shared" | "own">;
  dismissed(why: Dismissal): void;
}

/** Joins a match to those who play it in the same program. It is open while any of them is there. */
export class Table implements Adapter {
  readonly driver: Driver;
  readonly state: EnvelopeData;
  /** Resolves once the match is stored, and can be entered. */
  readonly opened: Promise<unknown>;

  readonly #envelope: EnvelopeWriter;
  readonly #guests = new Set<Guest>();
  readonly #onClose: () => void;

  constructor(services: DriverServices, opening: Opening, onClose: () => void) {
    this.driver = new Driver(services, opening, this);
    this.#envelope = new EnvelopeWriter(this.driver.match);
    this.state = this.#envelope.state;
    this.#onClose = onClose;
    const steps = "steps" in opening ? opening.steps : [];
    this.opened = this.driver.ask({ type: "open", steps, visitors: [] });
  }

  /** Keeps the table open for a guest who is about to arrive. */
  expect(guest: Guest): void {
    this.#guests.add(guest);
  }

  /** With the last guest the table closes, and the match's time stands still. */
  release(guest: Guest): void {
    if (!this.#guests.delete(guest)) return;
    if (this.#guests.size > 0) this.driver.send({ type: "leave", visitor: guest });
    else this.close();
  }

  close(): void {
    this.driver.close();
    this.#onClose();
  }

  // The driver calls the rest.

  /** In the order of a socket: what is told aside, the state, and then the events. */
  show(showing: Showing): void {
    const { open, events } = showing;
    const sights = showing.sights.map(([visitor, sight]) => [visitor as Guest, sight] as const);
    for (const [guest, sight] of sights) {
      if (!guest.views && open.view?.fixed !== undefined)
        guest.listener.fixed(copyOf(open.view.fixed));
      const aside = takeAside(
        guest,
        sight,
        open,
        stepsFor(showing.shown, sight.eyes, guest.views ?? { shared: undefined, own: undefined }),
      );
      if (aside) guest.listener.aside(copyOf(aside));
    }
    this.#envelope.update(showing);
    try {
      const shared = sent(open.view?.shared, "shared");
      for (const [guest, { view }] of sights) {
        if (view) guest.views = { shared, own: sent(view.own, "own") };
        guest.feed?.shown();
      }
    } finally {
      for (const [guest] of sights) guest.listener.patched();
    }
    for (const { event, to } of events) {
      for (const [{ seat, listener }] of sights)
        if ((to ?? seat) === seat) listener.event(copyOf(event));
    }
  }

  say(line: ChatLine, to: Visitor[]): void {
    for (const guest of to as Guest[]) guest.listener.chat({ ...line });
  }

  dismiss(visitor: Visitor, why: Dismissal): void {
    (visitor as Guest).dismissed(why);
  }

  gather(ahead: number): Inputs {
    const inputs: Inputs = {};
    for (const { seat, feed } of this.driver.match.visitors as Guest[]) {
      if (seat !== undefined) inputs[seat] = feed!.take(ahead);
    }
    return inputs;
  }

  /** A store in memory takes every commit. */
  stalled(): void {}

  /** It is fenced when another tab has taken the match up. */
  closed(why: Parameters<Adapter["closed"]>[0]): void {
    for (const guest of this.#guests) guest.dismissed(why === "fenced" ? "replaced" : "finished");
  }
}

/** A copy. A view that could not travel is as much a fault here as on a server. */
function sent(view: unknown, name: string): unknown {
  const misfit = view !== undefined && notPlain(view, name);
  if (misfit) throw new TypeError(`${misfit}, which a view cannot carry.`);
  return copyOf(view);
}
