import { createPacer, h, playSound, seatColor, seatName, seatSymbol } from "roomwright/client";
import type { GameView } from "roomwright/client";
import { beatsBetween, bestOf, cardsHeld, type Beat, type Table } from "./beats.ts";
import { nameOf, points, QUEEN_OF_SPADES } from "./cards.ts";
import { face, fly, spoken } from "./faces.ts";
import { createHand } from "./hand.ts";
import { createLookBack } from "./look-back.ts";
import type { rules } from "./rules.ts";
import "./view.css";

/** Clockwise from the player's own side, which is the order of play. */
const SIDES = ["south", "west", "north", "east"];

export default {
  mount(element, match, page) {
    const sideOf = (seat: number) => SIDES[(seat + 4 - (match.seat ?? 0)) % 4];
    const plates = [0, 1, 2, 3].map((seat) => h("div", `plate ${sideOf(seat)}`));
    const trick = h("div", "trick");
    const note = h("div", "note");
    const hand = createHand(match, page);
    const past = createLookBack();
    const middle = h("div", "middle", trick, note, past.panel);
    const status = h("p", "status-line");
    const felt = h("div", "felt", ...plates, middle, status, past.button, hand.element);
    felt.classList.toggle("seated", match.seat !== undefined);
    element.append(h("div", "hearts-table", felt));
    let beat: Beat | undefined;

    function drawPlate(table: Table, seat: number) {
      const token = h("span", { className: "mark", ariaHidden: "true" }, seatSymbol(seat));
      token.style.color = seatColor(seat);
      const name = match.live && seat === match.seat ? "You" : seatName(match, seat);
      const taken = cardsHeld(table) + table.trick.length > 0 ? table.taken[seat] : 0;
      plates[seat].replaceChildren(
        h("span", "backs", ...Array.from({ length: table.held[seat] }, () => h("i"))),
        h("span", "name", token, h("bdi", "", name)),
        h("b", { title: "Score" }, String(table.scores[seat])),
        h("em", { title: "Taken in this deal", hidden: taken === 0 }, `+${taken}`),
      );
      const isAwaited = match.awaited !== "anyone" && match.awaited.includes(seat);
      plates[seat].classList.toggle("awaited", pacer.caughtUp && isAwaited);
    }

    function scoreSheet({ taken, scores, deals }: Table): Node[] {
      const shooter = taken.indexOf(26);
      const rows = match.seats.flatMap(({ name }, seat) => [
        h("bdi", "", name),
        h("span", "", `+${shooter < 0 ? taken[seat] : 26 - taken[seat]}`),
        h("b", "", String(scores[seat])),
      ]);
      const title = shooter < 0 ? `Deal ${deals}` : `${seatName(match, shooter)} shot the moon!`;
      return [h("div", "sheet", h("h2", "", title), ...rows)];
    }

    function draw() {
      const { table } = beat!;
      const question = pacer.caughtUp ? match.question : undefined;
      for (const seat of plates.keys()) drawPlate(table, seat);
      hand.show(beat!, pacer.caughtUp);
      if (cardsHeld(table) + table.trick.length === 0) note.replaceChildren(...scoreSheet(table));
      else if (question?.name !== "pass") note.replaceChildren();
      else if (note.firstChild?.textContent !== question.title) {
        note.replaceChildren(h("h2", "", question.title!), hand.passButton);
      }
      const lead = table.trick.length === 0 ? "Your lead" : "Your turn";
      const standing = `Deal ${table.deals} · ${table.broken ? "hearts broken" : `to ${table.target}`}`;
      status.textContent = question?.name === "play" && match.live ? lead : standing;
      status.classList.toggle("mine", question?.name === "play");
      page.holdResult(!pacer.caughtUp);
    }

    function lay({ seat, card }: Table["trick"][number]): HTMLElement {
      const laid = trick.appendChild(face("div", card));
      laid.classList.add(sideOf(seat));
      return laid;
    }

    function playCard({ trick: plays }: Table) {
      const { seat, card } = plays.at(-1)!;
      const from = hand.cards[card].isConnected ? hand.cards[card] : plates[seat];
      void fly(lay({ seat, card }), "from", from.getBoundingClientRect());
      playSound({ ms: 45, volume: 0.08 });
      if (card === QUEEN_OF_SPADES)
        playSound({ pitch: 196, slideTo: 98, ms: 420, wave: "triangle" });
      page.announce(`${match.seats[seat].name}: ${spoken(card)}.`);
    }

    function collect({ trick: plays }: Table) {
      const { seat } = bestOf(plays)!;
      const cost = plays.reduce((sum, { card }) => sum + points(card), 0);
      for (const laid of trick.querySelectorAll<HTMLElement>(".card")) {
        void fly(laid, "to", plates[seat].getBoundingClientRect()).then(() => laid.remove());
      }
      const cards = plays.flatMap((play) => [
        h("bdi", "", seatName(match, play.seat)),
        face("div", play.card),
      ]);
      past.keep("Last trick", h("div", "sheet played", ...cards));
      playSound({ ms: 140, volume: 0.04 });
      if (cost > 0 && seat === match.seat) playSound({ pitch: 262, slideTo: 196, ms: 220 });
      page.announce(`${match.seats[seat].name} takes the trick, for ${cost}.`);
    }

    function show(next: Beat) {
      const { kind, table } = next;
      if (kind === "card") playCard(table);
      else if (kind === "collect") collect(beat!.table);
      else trick.replaceChildren(...table.trick.map(lay));
      if (kind === "deal") past.keep("Last deal", ...scoreSheet(beat!.table));
      if (kind === "jump") past.keep();
      if (table.trick.length === 4) {
        trick.querySelector(`.${sideOf(bestOf(table.trick)!.seat)}`)!.classList.add("best");
      }
      const before = kind === "pass" ? beat!.table.hand : [];
      beat = next;
      draw();
      if (kind !== "deal" && kind !== "pass") return;
      const arriving = table.hand.filter((card) => !before.includes(card));
      arriving.forEach((card, index) => {
        void fly(hand.cards[card], "from", trick.getBoundingClientRect(), 45 * index);
      });
    }

    const jump = (table: Table): Beat => ({ kind: "jump", table });
    const pacer = createPacer({ between: beatsBetween, jump, show });
    function follow() {
      const { shared, own } = match.view!;
      pacer.follow({ ...shared, hand: own?.hand ?? [] });
      draw();
    }
    follow();
    const stop = match.onChange(follow);
    return {
      destroy() {
        stop();
        pacer.destroy();
      },
    };
  },
  notation: (move) =>
    "answer" in move ? [move.answer as number].flat().map(nameOf).join(" ") : "",
  reasons: { "fewest points": "With the fewest points" },
} satisfies GameView<typeof rules>;
