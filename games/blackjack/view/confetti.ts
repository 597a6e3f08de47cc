import { h, prefersReducedMotion, seatColor } from "roomwright/client";

const PIECES = 48;
const FALL_MS = 2_600;

/** One shower, which clears itself away. */
export function throwConfetti(parent: HTMLElement): void {
  if (prefersReducedMotion()) return;
  for (let index = 0; index < PIECES; index++) {
    const piece = parent.appendChild(h("span", "bj-confetti"));
    piece.style.left = `${100 * Math.random()}%`;
    piece.style.background = seatColor(index);
    const drift = `${30 * Math.random() - 15}cqw`;
    const transform = `translate(${drift}, 110cqh) rotate(${8 * Math.random() - 4}turn)`;
    const fall = piece.animate(
      { transform },
      {
        duration: FALL_MS * (1 + Math.random() / 2),
        delay: 900 * Math.random(),
        easing: "ease-in",
      },
    );
    fall.addEventListener("finish", () => piece.remove());
  }
}
