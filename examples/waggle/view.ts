import {
  createPieces,
  h,
  piece,
  playSound,
  seatColor,
  seatName,
  seatSymbol,
} from "roomwright/client";
import type { GameView, Tone } from "roomwright/client";
import { FLOWERS, grainsOf, opposite, pointsOf, PRICES } from "./meadow.ts";
import { pictureOf, type Placing } from "./picture.ts";
import type { rules } from "./rules.ts";
import { button, grain, grains, offersIn, tradePanel } from "./trade.ts";
import "./view.css";

const BUILDINGS = ["path", "hive", "palace"] as const;
const ROLL_STAYS_MS = 500;
const TONES: Record<string, Tone> = {
  roll: { ms: 90, volume: 0.07 },
  build: { pitch: 392, slideTo: 523, ms: 140 },
  deal: { pitch: 660, slideTo: 880, ms: 120 },
  wasp: { pitch: 180, slideTo: 230, ms: 300, wave: "sawtooth", volume: 0.04 },
};

export default {
  mount(element, match, page) {
    const root = element.appendChild(h("div", "waggle"));
    const pieces = createPieces(root, match, page.toast);
    let shown = match.view!;
    /** What the player would rather build, and the terms in the open trade panel. */
    let wish: string | undefined;
    let draft: number[] | undefined;
    const redraw = () => void pieces.glide(draw);
    const open = (name?: string) => match.actions.find((action) => action.name === name);

    function plate(seat: number) {
      const { shared } = shown;
      const mark = h("span", { ariaHidden: "true" }, `${seatSymbol(seat)} `);
      const name = h(
        "bdi",
        "",
        mark,
        match.live && seat === match.seat ? "You" : seatName(match, seat),
      );
      const gathered = shared.harvest.flatMap(({ seat: to, hex }, index) => {
        const id = `harvest ${shared.dice.length && shared.turns} ${hex} ${index}`;
        return to === seat
          ? piece(grain(shared.fields[hex].flower), { id, from: `field ${hex}` })
          : [];
      });
      const score = h(
        "b",
        { title: "Points" },
        `${pointsOf(shared, seat)}`,
        h("small", "", `/${shared.goal}`),
      );
      const held = h("p", "", `${shared.held[seat]} pollen`, h("span", "", ...gathered));
      const drawn = h("div", seat === shared.seat ? "plate playing" : "plate", name, score, held);
      drawn.style.setProperty("--seat", seatColor(seat));
      return piece(drawn, { id: `seat ${seat}` });
    }

    function shop(chosen?: string) {
      const priced = (what: keyof typeof PRICES, made: HTMLElement) => {
        made.append(h("span", "", ...grains(opposite(PRICES[what]))));
        return made;
      };
      const buildings = BUILDINGS.map((what) => {
        const onclick = () => ((wish = what), redraw());
        const made = h("button", { className: "button", disabled: !open(what), onclick }, what);
        made.classList.toggle("chosen", what === chosen);
        return priced(what, piece(made, { id: what }));
      });
      return h("div", "shop", ...buildings, priced("guard", button("guard", "guard")));
    }

    async function offer() {
      const refusal = await match.move({ action: "offer", answer: draft });
      if (refusal) return page.toast(refusal);
      draft = undefined;
      redraw();
    }

    function handRow(hand: readonly number[]) {
      const counts = hand.map((count, flower) => h("b", "", grain(flower), `${count}`));
      const onclick = () => ((draft = draft ? undefined : FLOWERS.map(() => 0)), redraw());
      const trade = h(
        "button",
        { className: "button", disabled: !draft && !open("offer"), onclick },
        draft ? "Close" : "Trade",
      );
      return h("div", "hand", ...counts, piece(trade, { id: "trade" }), button("End turn", "end"));
    }

    /** The answers that are not on the meadow. */
    function answers(hand: readonly number[]) {
      const { name, choices = [], labels = [] } = match.question ?? {};
      if (name === "rob") return choices.map((seat, index) => button(labels[index], name, seat));
      if (name !== "spill") return [];
      return grainsOf(hand).map((answer) => piece(grain(answer), { choice: { answer } }));
    }

    function draw() {
      const [{ shared, own, log }, { question }] = [shown, match];
      const asked = question ?? open(wish) ?? BUILDINGS.map(open).findLast(Boolean);
      const isPlaced = asked && ["wasp", ...BUILDINGS].includes(asked.name);
      const placing = isPlaced && match.live ? (asked as Placing) : undefined;
      const dice = shared.dice.map((die) => h("b", "die", `${die}`));
      const hint = placing && `Tap the meadow to build a ${placing.name}`;
      const news = question?.title ?? hint ?? log?.at(-1)?.text ?? "";
      const [picks, offers] = [answers(own?.hand ?? []), question ? [] : offersIn(shared, match)];
      const over =
        draft && own && !question ? [tradePanel(draft, own.hand, redraw, offer)] : offers;
      if (picks.length > 0) over.splice(0, Infinity, h("div", "picks", ...picks));
      root.replaceChildren(
        h("div", "plates", ...shared.held.map((_, seat) => plate(seat))),
        h("div", "meadow", pictureOf(shared, placing), h("div", "dice", ...dice)),
        h("div", "log", ...(log ?? []).map(({ text }) => h("p", "", text))),
        h("p", match.canMove ? "news mine" : "news", news),
        h("div", "over", ...over),
        ...(own ? [shop(placing?.name), handRow(own.hand)] : []),
      );
    }

    const stopSteps = match.onStep(async ({ label = "", from, to }) => {
      shown = to;
      if (to.shared.turns !== from?.shared.turns) wish = undefined;
      if (TONES[label]) playSound(TONES[label]);
      const told = from?.log?.at(-1)?.number ?? 0;
      for (const { number, text } of to.log ?? []) if (number > told) page.announce(text);
      await pieces.glide(draw);
      if (label === "roll") await new Promise((resolve) => setTimeout(resolve, ROLL_STAYS_MS));
    });
    const stop = match.onChange(redraw);
    draw();
    return {
      destroy() {
        stop();
        stopSteps();
        pieces.destroy();
      },
    };
  },
  reasons: { "most points": "With the most points" },
} satisfies GameView<typeof rules>;
