import { h, seatColor, seatName, type GameView } from "roomwright/client";
import type { MoveOf } from "roomwright";
import type { rules } from "./game.ts";
import "./view.css";

const FACES = ["?", "⚀", "⚁", "⚂", "⚃", "⚄", "⚅"];

const inWords = ({ count, face }: { count: number; face: number }) => `${count} × ${face}s`;

export default {
  mount(element, match, page) {
    const table = h("div", "liars-dice");
    element.append(table);

    function button(text: string, move: MoveOf<typeof rules>) {
      const onclick = async () => {
        const refusal = await match.move(move);
        if (refusal) page.toast(refusal);
      };
      return h(
        "button",
        { className: move.type === "call" ? "button primary" : "button", onclick },
        text,
      );
    }

    function draw() {
      const { shared, own } = match.view!;
      const { counts, bid, shown } = shared;
      const nameOf = (seat: number) => seatName(match, seat, 14);
      const hands = counts.map((count, seat) => {
        const known = shown?.hands[seat].dice ?? (seat === match.seat ? own?.dice : undefined);
        const dice = (known ?? new Array<number>(count).fill(0)).map((face) => {
          const className =
            face === 0 ? "hidden" : face === (shown?.bid ?? bid)?.face ? "counts" : "";
          return h(
            "span",
            { className, role: "img", ariaLabel: String(face || "hidden") },
            FACES[face],
          );
        });
        const hand = h("li", {}, h("b", {}, nameOf(seat)), h("p", {}, ...dice));
        hand.style.borderColor = seatColor(seat);
        return hand;
      });
      const news = shown
        ? `The bid was ${inWords(shown.bid)}, and the dice show ${shown.found}. ${nameOf(shown.loser)} loses one.`
        : bid
          ? `${nameOf(bid.seat)} bids ${inWords(bid)}.`
          : "No bid yet.";
      // The twelve lowest raises: the next two counts of each face.
      const choices = match
        .moves()
        .slice(0, bid ? 13 : 12)
        .map((move) => button(move.type === "call" ? "Liar!" : inWords(move), move));
      table.replaceChildren(h("ul", {}, ...hands), h("h2", {}, news), h("div", {}, ...choices));
      if (news !== told) page.announce((told = news));
    }

    let told = "";
    draw();
    return { destroy: match.onChange(draw) };
  },
} satisfies GameView<typeof rules>;
