import { createStage, h, isForThePage, seatName, type GameView } from "roomwright/client";
import { colorOf, paint } from "./paint.ts";
import type { rules } from "./rules.ts";
import { createShop } from "./shop.ts";
import "./view.css";

/** In pixels from the middle: where the blob rests, and where it reaches full speed. */
const [RESTING, FULL_SPEED] = [12, 70];
const LISTED = 5;

export default {
  fillsWindow: ({ live, phase }) => live && phase === "playing",
  seatColor: (_match, seat) => colorOf(seat),

  mount(element, match, page) {
    const ranking = h("ol");
    const root = element.appendChild(h("div", "blobs"));
    const stage = createStage(root, "The pond, around your blob");
    const mounted = new AbortController();
    const { signal } = mounted;
    const shop = createShop(match, page, signal);
    root.append(ranking, shop.element);

    function point({ offsetX, offsetY }: PointerEvent) {
      const [x, y] = [offsetX - stage.width / 2, offsetY - stage.height / 2];
      const far = Math.hypot(x, y);
      const scale = far < RESTING ? 0 : Math.min(1, far / FULL_SPEED) / far;
      match.steer({ dx: x * scale, dy: y * scale });
    }
    stage.canvas.onpointerdown = stage.canvas.onpointermove = point;
    // A mouse steers with no button down. A touch also ends when the system takes it for a gesture.
    stage.canvas.onpointerup = ({ pointerType }) => pointerType !== "mouse" && match.steer({});
    stage.canvas.onpointercancel = () => match.steer({});

    const keys = new Set<string>();
    function press(event: KeyboardEvent) {
      if (!event.key.startsWith("Arrow") || !match.canMove) return;
      if (event.type === "keyup") keys.delete(event.key);
      else if (isForThePage(event)) return;
      else keys.add(event.key);
      event.preventDefault();
      const held = (way: string) => Number(keys.has(`Arrow${way}`));
      match.steer({ dx: held("Right") - held("Left"), dy: held("Down") - held("Up") });
    }
    function letGo() {
      keys.clear();
      match.steer({});
    }
    addEventListener("keydown", press, { signal });
    addEventListener("keyup", press, { signal });
    addEventListener("blur", letGo, { signal });

    let hasLived = false;
    function showScores() {
      const { shared } = match.view!;
      const isAlive = match.seat !== undefined && match.seat in shared.masses;
      hasLived ||= isAlive;
      root.classList.toggle("out", hasLived && !isAlive);
      const ranked = Object.entries(shared.masses).sort(([, a], [, b]) => b - a);
      const rows = ranked.flatMap(([key, mass], rank) => {
        const mine = Number(key) === match.seat;
        const name = seatName(match, Number(key));
        const cells = [h("span", "", `${rank + 1}. ${name}`), h("b", "", String(mass))];
        return rank < LISTED || mine ? h("li", mine ? "mine" : "", ...cells) : [];
      });
      ranking.replaceChildren(...rows);
      shop.update();
    }

    stage.run({
      resize(width, height) {
        stage.canvas.width = width * stage.pixelRatio;
        stage.canvas.height = height * stage.pixelRatio;
      },
      frame(_deltaMs, nowMs) {
        const { own } = match.frame(nowMs)!;
        if (own) paint(stage.canvas, own, match);
        return true;
      },
    });
    showScores();
    const stop = match.onChange(showScores);

    return {
      destroy() {
        mounted.abort();
        stop();
        match.steer(undefined);
        stage.destroy();
      },
    };
  },
} satisfies GameView<typeof rules>;
