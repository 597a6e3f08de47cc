import { h, isForThePage, seatColor, seatSymbol, type GameView } from "roomwright/client";
import { RADIUS, SIZE, type rules } from "./game.ts";
import "./view.css";

export default {
  mount(element, match) {
    const status = h("p");
    const star = h("div", "star", "★");
    const runners = match.view!.shared.runners.map((_, seat) => {
      const runner = h("div", seat === match.seat ? "mine" : "", seatSymbol(seat));
      runner.style.background = seatColor(seat);
      return runner;
    });
    const field = h("div", "field", star, ...runners);
    field.style.setProperty("--body", `${(200 * RADIUS) / SIZE}%`);
    element.append(h("div", "my-game", status, field));

    const mounted = new AbortController();
    const { signal } = mounted;
    const keys = new Set<string>();
    let goal: { x: number; y: number } | undefined;
    function press(event: KeyboardEvent) {
      if (isForThePage(event) || !event.key.startsWith("Arrow") || !match.canMove) return;
      event.preventDefault();
      keys.add(event.key);
    }
    addEventListener("keydown", press, { signal });
    addEventListener("keyup", ({ key }) => keys.delete(key), { signal });
    addEventListener("blur", () => keys.clear(), { signal });
    field.onpointerdown = field.onpointermove = ({ offsetX, offsetY, buttons }) => {
      const scale = SIZE / field.clientWidth;
      goal = buttons ? { x: offsetX * scale, y: offsetY * scale } : undefined;
    };
    field.onpointerup = field.onpointerleave = () => (goal = undefined);

    function place(piece: HTMLElement, { x, y }: { x: number; y: number }) {
      piece.style.left = `${(100 * x) / SIZE}%`;
      piece.style.top = `${(100 * y) / SIZE}%`;
    }

    let me = { x: 0, y: 0 };
    function draw(nowMs: number) {
      if (signal.aborted) return;
      requestAnimationFrame(draw);

      // Say what the player wants. Roomwright sends one input a tick.
      const held = (way: string) => Number(keys.has(`Arrow${way}`));
      const [x, y] = goal
        ? [(goal.x - me.x) / RADIUS, (goal.y - me.y) / RADIUS]
        : [held("Right") - held("Left"), held("Down") - held("Up")];
      const scale = 1 / Math.max(1, Math.hypot(x, y));
      match.steer({ dx: x * scale, dy: y * scale });

      // The frame has this player's inputs applied, and the others between two patches.
      const { shared } = match.frame(nowMs)!;
      me = shared.runners[match.seat ?? 0];
      place(star, shared.star);
      shared.runners.forEach((runner, seat) => place(runners[seat], runner));
      const scores = shared.runners.map(({ score }, seat) => `${seatSymbol(seat)} ${score}`);
      status.textContent = [`${shared.secondsLeft} s`, ...scores].join(" · ");
    }
    requestAnimationFrame(draw);

    return {
      destroy() {
        mounted.abort();
        match.steer(undefined);
      },
    };
  },
} satisfies GameView<typeof rules>;
