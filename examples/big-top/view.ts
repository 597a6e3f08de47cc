import { createPieces, h, piece, playSound, seatName, type GameView } from "roomwright/client";
import { CARDS, nameOf, NAMES, total, type Card, type Name } from "./cards.ts";
import type { rules } from "./rules.ts";
import "./view.css";

const STAYS_MS: Record<string, number> = { play: 250, gain: 450 };

function face(name: Name, className: string, ...more: Node[]) {
  const { cost, coins, fame = 0, text } = CARDS[name];
  const sort = text ? "act" : coins ? "money" : fame > 0 ? "fame" : "boo";
  const says = h("span", "", text ?? (coins ? `${coins}¢` : `${fame}★`));
  return h("div", `${className} ${sort}`, h("b", "", name), says, h("i", "", `${cost}¢`), ...more);
}

export default {
  mount(element, match, page) {
    const root = element.appendChild(h("div", "big-top"));
    const pieces = createPieces(root, match, page.toast);
    let [shown, isGain] = [match.view!, false];

    function card(id: Card, seat: number, action?: string) {
      const from = isGain ? nameOf(id) : `deck ${seat}`;
      const choice = action ? { action, answer: id, target: "ring" } : undefined;
      return piece(face(nameOf(id), "card"), { id, from, choice });
    }

    function button(text: string, choice: { action?: string; answer?: unknown; confirm?: true }) {
      return piece(h("button", "button", text), { choice });
    }

    function draw() {
      const { supply, players, ring, seat, acts, coins } = shown.shared;
      const [hand, { question, actions }] = [shown.own?.hand ?? [], match];
      const plates = players.map(({ fame, deck, discard }, each) => {
        const pile = piece(h("div", "card", h("em", "", `${deck}`)), {
          id: `deck ${each}`,
          faceDown: true,
        });
        const spent = h(
          "div",
          { className: "spent", ariaHidden: "true" },
          ...discard.map((id) => card(id, each)),
        );
        const name = h("p", "", h("bdi", "", seatName(match, each)), h("b", "", `${fame}★`));
        return h("div", each === seat ? "plate playing" : "plate", name, pile, spent);
      });
      const market = NAMES.map((name) => {
        const pile = face(
          name,
          supply[name] ? "pile" : "pile gone",
          h("small", "", `×${supply[name]}`),
        );
        return piece(pile, { id: name, choice: { action: question?.name ?? "buy", answer: name } });
      });
      const options = question?.name === "option" ? (question.choices as string[]) : [];
      const buttons = options.map((answer) => button(answer, { answer }));
      if (Array.isArray(question?.count)) buttons.push(button("Done", { confirm: true }));
      if (actions.length > 0) buttons.push(button("Buy nothing", { action: "pass" }));
      const purse = `${coins + total(hand, "coins")}¢`;
      const mayPlay = actions.some(({ name }) => name === "play");
      const mine = mayPlay
        ? `Play an act (${acts} left), or spend ${purse}`
        : `Buy a card for up to ${purse}`;
      const news = question?.title ?? (actions.length > 0 ? mine : match.view!.log?.at(-1)?.text);
      const held = hand.map((id) => card(id, match.seat!, question?.name ?? "play"));
      root.replaceChildren(
        h("div", "plates", ...plates),
        h("div", { className: "market", role: "group", ariaLabel: "For sale" }, ...market),
        piece(h("div", "ring", ...ring.map((id) => card(id, seat))), { id: "ring" }),
        h("div", match.canMove ? "prompt mine" : "prompt", h("p", "", news ?? ""), ...buttons),
        h("div", { className: "hand", role: "group", ariaLabel: "Your hand" }, ...held),
      );
    }

    const stopSteps = match.onStep(async ({ label = "", from, to }) => {
      [shown, isGain] = [to, label === "gain"];
      if (label)
        playSound(isGain ? { pitch: 660, slideTo: 880, ms: 120 } : { ms: 45, volume: 0.06 });
      const told = from?.log?.at(-1)?.number ?? 0;
      for (const { number, text } of to.log ?? []) if (number > told) page.announce(text);
      await pieces.glide(draw);
      await new Promise((resolve) => setTimeout(resolve, STAYS_MS[label]));
    });
    const stop = match.onChange(() => void pieces.glide(draw));
    draw();
    return {
      destroy() {
        stop();
        stopSteps();
        pieces.destroy();
      },
    };
  },
  reasons: { "most fame": "With the most fame" },
} satisfies GameView<typeof rules>;
