import { createPieces, h, piece, playSound } from "roomwright/client";
import { seatColor, seatName, seatSymbol, type GameView, type ShownView } from "roomwright/client";
import { bestOf, points, QUEEN_OF_SPADES } from "./cards.ts";
import { face, spoken } from "./faces.ts";
import { drawHand, type Table } from "./hand.ts";
import { createLookBack } from "./look-back.ts";
import type { rules } from "./rules.ts";
import "./view.css";

/** Clockwise from the player's own side, which is the order of play. */
const SIDES = ["south", "west", "north", "east"];

const cardsHeld = ({ held }: Table) => held.reduce((sum, count) => sum + count, 0);
const tableOf = ({ shared, own }: ShownView<typeof rules>): Table => ({
  ...shared,
  hand: own?.hand ?? [],
});

export default {
  mount(element, match, page) {
    const sideOf = (seat: number) => SIDES[(seat + 4 - (match.seat ?? 0)) % 4];
    const plates = [0, 1, 2, 3].map((seat) => h("div", `plate ${sideOf(seat)}`));
    const trick = h("div", "trick");
    const note = h("div", "note");
    const hand = h("div", { className: "hand", role: "group", ariaLabel: "Your hand" });
    const past = createLookBack();
    const middle = h("div", "middle", trick, note, past.panel);
    const status = h("p", "status-line");
    const felt = h("div", "felt", ...plates, middle, status, past.button, hand);
    felt.classList.toggle("seated", match.seat !== undefined);
    element.append(h("div", "hearts-table", felt));
    piece(middle, { id: "middle", faceDown: true });
    const pieces = createPieces(felt, match, page.toast);
    let shown = tableOf(match.view!);
    /** The cards that were passed to the player, until the first is played. */
    let received: number[] = [];

    function drawPlate(table: Table, seat: number) {
      const token = h("span", { className: "mark", ariaHidden: "true" }, seatSymbol(seat));
      token.style.color = seatColor(seat);
      const name = match.live && seat === match.seat ? "You" : seatName(match, seat, 14);
      const taken = cardsHeld(table) + table.trick.length > 0 ? table.taken[seat] : 0;
      const backs = Array.from({ length: table.held[seat] }, () => h("i"));
      const won = bestOf(table.lastTrick)?.seat === seat ? table.lastTrick : [];
      const pile = won.map(({ card }) => piece(face("div", card), { id: card, faceDown: true }));
      plates[seat].replaceChildren(
        h("span", "backs", ...backs),
        h("span", { className: "won", ariaHidden: "true" }, ...pile),
        h("span", "name", token, h("bdi", "", name)),
        h("b", { title: "Score" }, String(table.scores[seat])),
        h("em", { title: "Taken in this deal", hidden: taken === 0 }, `+${taken}`),
      );
      piece(plates[seat], { id: `seat ${seat}`, faceDown: true });
      const isAwaited = match.awaited !== "anyone" && match.awaited.includes(seat);
      plates[seat].classList.toggle("awaited", isAwaited);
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

    function drawTrick({ trick: plays }: Table) {
      const laid = plays.map(({ seat, card }) => {
        const played = piece(face("div", card), { id: card, from: `seat ${seat}` });
        played.classList.add(sideOf(seat));
        played.classList.toggle("best", plays.length === 4 && bestOf(plays)!.seat === seat);
        return played;
      });
      trick.replaceChildren(...laid);
    }

    function draw() {
      const [table, { question }] = [shown, match];
      for (const seat of plates.keys()) drawPlate(table, seat);
      drawTrick(table);
      hand.replaceChildren(...drawHand(table, match.live ? question : undefined, received, page));
      if (cardsHeld(table) + table.trick.length > 0 || !match.caughtUp) {
        note.replaceChildren(question?.name === "pass" ? h("h2", "", question.title!) : "");
      } else if (!note.querySelector(".sheet")) note.replaceChildren(...scoreSheet(table));
      const lead = table.trick.length === 0 ? "Your lead" : "Your turn";
      const standing = `Deal ${table.deals} · ${table.broken ? "hearts broken" : `to ${table.target}`}`;
      status.textContent = question?.name === "play" && match.live ? lead : standing;
      status.classList.toggle("mine", question?.name === "play");
    }

    function tellCard({ trick: plays }: Table) {
      const { seat, card } = plays.at(-1)!;
      playSound({ ms: 45, volume: 0.08 });
      if (card === QUEEN_OF_SPADES)
        playSound({ pitch: 196, slideTo: 98, ms: 420, wave: "triangle" });
      page.announce(`${match.seats[seat].name}: ${spoken(card)}.`);
    }

    function tellTrick({ lastTrick }: Table) {
      const { seat } = bestOf(lastTrick)!;
      const cost = lastTrick.reduce((sum, { card }) => sum + points(card), 0);
      playSound({ ms: 140, volume: 0.04 });
      if (cost > 0 && seat === match.seat) playSound({ pitch: 262, slideTo: 196, ms: 220 });
      page.announce(`${match.seats[seat].name} takes the trick, for ${cost}.`);
    }

    function keepLastTrick({ lastTrick }: Table) {
      const cards = lastTrick.flatMap(({ seat, card }) => [
        h("bdi", "", seatName(match, seat, 8)),
        face("div", card),
      ]);
      past.keep(cards.length > 0 ? "Last trick" : "", h("div", "sheet played", ...cards));
    }

    const stopSteps = match.onStep(({ label, to, jumped }) => {
      const [before, table] = [shown, (shown = tableOf(to))];
      if (label === "card") tellCard(table);
      if (label === "trick") tellTrick(table);
      if (label === "trick" || jumped) keepLastTrick(table);
      if (!jumped && table.deals > before.deals) past.keep("Last deal", ...scoreSheet(before));
      if (label === "pass") {
        received = table.hand.filter((card) => !before.hand.includes(card));
        page.announce(`You get the ${received.map(spoken).join(", ")}.`);
      } else if (jumped || table.hand.length < 13) received = [];
      return pieces.glide(draw);
    });
    const stop = match.onChange(() => void pieces.glide(draw));
    keepLastTrick(shown);
    draw();
    return {
      destroy() {
        stop();
        stopSteps();
        pieces.destroy();
      },
    };
  },
  reasons: { "fewest points": "With the fewest points" },
} satisfies GameView<typeof rules>;
