import { h, seatSymbol, type GameView } from "roomwright/client";
import type { rules } from "./game.ts";
import "./view.css";

export default {
  mount(element, match, page) {
    const root = element.appendChild(h("div", "my-game"));
    const [players, prize, cards] = [h("ul"), h("p", "prize"), h("p")];
    const news = h("p", { role: "status" });
    root.append(players, prize, news, cards);

    async function bid(answer: unknown) {
      const refusal = await match.move({ answer });
      if (refusal) page.toast(refusal);
    }

    function draw() {
      const { shared, log } = match.view!;
      players.replaceChildren(
        ...shared.scores.map((score, seat) => {
          const name = `${seatSymbol(seat)} ${match.seats[seat].name}: ${score}`;
          return h("li", {}, name, h("small", {}, shared.hands[seat].join(" ")));
        }),
      );
      prize.textContent = String(shared.prize || "");
      news.textContent = log?.at(-1)?.text ?? "Bid a card for this prize.";

      // The question is there only while this player has to answer it.
      const choices = match.question?.choices ?? [];
      if (cards.textContent === choices.join("")) return;
      cards.replaceChildren(
        ...choices.map((card) =>
          h("button", { className: "button primary", onclick: () => bid(card) }, String(card)),
        ),
      );
    }

    draw();
    return { destroy: match.onChange(draw) };
  },
} satisfies GameView<typeof rules>;
