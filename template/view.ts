import { h, seatColor, type GameView } from "roomwright/client";
import type { rules } from "./game.ts";
import "./view.css";

const FACES = ["🎲", "⚀", "⚁", "⚂", "⚃", "⚄", "⚅"];

export default {
  mount(element, match, page) {
    const scores = h("ul");
    const die = h("p", { className: "die", ariaHidden: "true" });
    const pot = h("p", { role: "status" });
    const buttons = (["roll", "hold"] as const).map((action) => {
      const button = h("button", "button primary", action);
      button.onclick = async () => {
        const refusal = await match.move({ action });
        if (refusal) page.toast(refusal);
      };
      return { action, button };
    });
    const actions = h("p", {}, ...buttons.map(({ button }) => button));
    element.append(h("div", "my-game", scores, die, pot, actions));

    function draw() {
      const { shared } = match.view!;
      scores.replaceChildren(
        ...shared.scores.map((score, seat) => {
          const bar = h("div");
          bar.style.width = `${(100 * score) / shared.goal}%`;
          bar.style.background = seatColor(seat);
          return h("li", {}, `${match.seats[seat].name}: ${score}`, h("div", "track", bar));
        }),
      );
      die.textContent = FACES[shared.die];
      pot.textContent = `${shared.pot} in the pot`;
      for (const { action, button } of buttons) {
        button.disabled = !match.moves().some((move) => move.action === action);
      }
    }

    draw();
    return { destroy: match.onChange(draw) };
  },
} satisfies GameView<typeof rules>;
