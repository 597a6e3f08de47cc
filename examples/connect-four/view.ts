import { h, seatColor, seatSymbol, type GameView } from "roomwright/client";
import { HEIGHT, lineThrough, WIDTH, type rules } from "./game.ts";
import "./view.css";

export default {
  mount(element, match, page) {
    const discs = Array.from({ length: WIDTH * HEIGHT }, () => h("span"));
    const columns = Array.from({ length: WIDTH }, (_, column) => {
      const button = h("button", {}, ...discs.filter((_, cell) => cell % WIDTH === column));
      button.onclick = async () => {
        const refusal = await match.move({ column });
        if (refusal) page.toast(refusal);
      };
      return button;
    });
    element.append(h("div", "connect-four", h("div", {}, ...columns)));

    function draw() {
      const { cells, last } = match.view!.shared;
      const marked = last < 0 ? [] : (lineThrough(cells, last) ?? [last]);
      discs.forEach((disc, cell) => {
        disc.textContent = cells[cell] ? seatSymbol(cells[cell] - 1) : "";
        disc.style.background = cells[cell] ? seatColor(cells[cell] - 1) : "";
        disc.classList.toggle("marked", marked.includes(cell));
      });
      columns.forEach((button, column) => {
        button.ariaLabel = `Column ${column + 1} ${button.textContent}`;
        button.ariaDisabled = String(!match.moves().some((move) => move.column === column));
      });
    }

    draw();
    return { destroy: match.onChange(draw) };
  },
} satisfies GameView<typeof rules>;
