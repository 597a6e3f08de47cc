import "./view.css";
import { Graphics, Sprite } from "pixi.js";
import { countPegs, HOLES, legalJumps, squareAt } from "../rules/board.ts";
import type { Board, rules } from "../rules/rules.ts";
import { isForThePage, playSound, seatColor } from "roomwright/client";
import type { GameView, Mounted, Page, ShownMatch } from "roomwright/client";
import { createPixiStage } from "roomwright/pixi";
import { Hand } from "./hand.ts";
import { drawHints } from "./hints.ts";
import { EXTENT, nameOf, type Spot } from "./layout.ts";
import { JUMP_MS, Marbles, ROLL_MS } from "./marbles.ts";
import { boardTexture } from "./textures.ts";

const LABEL =
  "The board. Arrows move the cursor, and N finds a peg that can jump. Enter lifts it, an arrow aims it, and Enter lands it.";

/** Seats take turns from 0, and every jump takes one peg. */
function lastMover({ pegs, players }: Board): number {
  return (HOLES.length - 2 - countPegs(pegs)) % players;
}

/** Whether `after` is `before` and one jump, and not some other moment of a replay. */
function follows(before: Board, after: Board): boolean {
  return after.lastFrom >= 0 && countPegs(before.pegs) === countPegs(after.pegs) + 1;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function playJump(dragged: boolean): void {
  const landsMs = dragged ? 60 : JUMP_MS;
  const rollsMs = ROLL_MS + (dragged ? 0 : 0.7 * JUMP_MS);
  playSound(
    { pitch: 420, slideTo: 180, ms: 70, afterMs: landsMs, volume: 0.25 },
    { ms: 25, afterMs: landsMs, volume: 0.06 },
    { pitch: 2300, ms: 70, afterMs: rollsMs, volume: 0.05 },
  );
}

async function mount(
  element: HTMLElement,
  match: ShownMatch<typeof rules>,
  page: Page,
): Promise<Mounted> {
  let board = match.view!.shared;
  const frame = element.appendChild(document.createElement("div"));
  frame.className = "peg-game";
  if (match.live) Object.assign(frame, { role: "application", ariaLabel: LABEL, tabIndex: 0 });
  const stage = await createPixiStage(frame, "A peg solitaire board");
  const { canvas, root } = stage;
  const tally = frame.appendChild(document.createElement("p"));
  const [pegCount, jumpCount] = ["strong", "span"].map((tag) =>
    tally.appendChild(document.createElement(tag)),
  );
  const wood = boardTexture();
  const hints = new Graphics();
  const marbles = new Marbles();
  root.addChild(new Sprite({ texture: wood, anchor: 0.5 }), hints, marbles);
  const ended = new AbortController();
  const { signal } = ended;
  const hand = new Hand(match, page, draw);

  function draw(): void {
    if (signal.aborted) return;
    const { jumps, lifted, aim, draggedTo } = hand;
    const { lastFrom: from, lastTo: to } = board;
    const last = from < 0 ? undefined : { from, to, color: seatColor(lastMover(board)) };
    const cursor = hand.usesKeys && hand.plays ? aim : undefined;
    drawHints(hints, { jumps, lifted, aim, cursor, last });
    marbles.hold(lifted, draggedTo);
    const live = jumps.some(
      (jump) => jump.from === aim || (jump.from === lifted && jump.to === aim),
    );
    canvas.style.cursor = draggedTo ? "grabbing" : live ? "pointer" : "";
    stage.wake();
  }

  function update(): void {
    const before = board;
    const { pegs, lastFrom, lastTo } = (board = match.view?.shared ?? before);
    const count = countPegs(pegs);
    if (follows(before, board)) {
      const seat = lastMover(board);
      const name = match.live && seat === match.seat ? "You" : match.seats[seat].name;
      const dragged = hand.draggedTo !== undefined;
      marbles.jump(lastFrom, lastTo, dragged);
      playJump(dragged);
      page.announce(
        `${name} jumped from ${nameOf(lastFrom)} to ${nameOf(lastTo)}. ${counted(count, "peg")} left.`,
      );
    } else if (count !== countPegs(before.pegs)) marbles.arrange(pegs);
    if (count !== countPegs(before.pegs) || !hand.plays) hand.letGo();
    pegCount.textContent = counted(count, "peg");
    jumpCount.textContent = counted(legalJumps(pegs).length, "jump");
    canvas.ariaLabel = `Pegs on ${HOLES.filter((hole) => pegs[hole])
      .map(nameOf)
      .join(", ")}`;
    draw();
  }

  function onPointer(
    type: keyof HTMLElementEventMap,
    act: (at: Spot, event: PointerEvent) => void,
  ): void {
    canvas.addEventListener(type, (given) => {
      const event = given as PointerEvent;
      if (!event.isPrimary) return;
      const { left, top } = canvas.getBoundingClientRect();
      act(root.toLocal({ x: event.x - left, y: event.y - top }), event);
      draw();
    });
  }

  function onKey(event: KeyboardEvent): void {
    if (event.defaultPrevented || isForThePage(event) || !hand.key(event.key.toLowerCase())) return;
    event.preventDefault();
    frame.focus({ preventScroll: true });
    draw();
  }

  if (match.live) {
    onPointer("pointerdown", (at, { button, pointerId }) => {
      if (button !== 0) return hand.letGo();
      canvas.setPointerCapture(pointerId);
      hand.down(at);
    });
    onPointer("pointermove", ({ x, y }) => hand.move({ x, y }));
    onPointer("pointerup", () => hand.up());
    onPointer("pointercancel", () => hand.letGo());
    addEventListener("keydown", onKey, { signal });
  }
  const stop = match.onChange(update);
  marbles.arrange(board.pegs);
  update();
  stage.run({
    resize(width, height) {
      root.position.set(width / 2, height / 2);
      root.scale.set(Math.min(width, height) / EXTENT);
    },
    frame: (deltaMs) => marbles.advance(deltaMs),
  });

  return {
    destroy() {
      ended.abort();
      stop();
      stage.destroy();
      wood.destroy(true);
      frame.remove();
    },
  };
}

export default {
  mount,
  notation: (move) =>
    "draw" in move
      ? `${move.draw} draw`
      : `${nameOf(squareAt(move.from))}–${nameOf(squareAt(move.to))}`,
  reasons: { "last jump": "By making the last jump", "one peg left": "Only one peg is left" },
} satisfies GameView<typeof rules>;
