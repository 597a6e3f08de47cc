import { basicStrategy } from "../bot.ts";
import { highestBet, insuranceCost, MIN_BET } from "../rules/moves.ts";
import { DECISION_MS } from "../rules/rules.ts";
import type { Action, Move } from "../rules/table.ts";
import type { Seat } from "roomwright";
import { h, isForThePage, playSound, type Page } from "roomwright/client";
import { button, setUsable } from "./buttons.ts";
import { CHIPS, chipsText, headline, secondsLeft } from "./moment.ts";
import type { Match, Moment, Screen } from "./moment.ts";

export const ACTIONS: Record<Action, { text: string; key: string }> = {
  hit: { text: "Hit", key: "h" },
  stand: { text: "Stay", key: "s" },
  double: { text: "Double", key: "d" },
  split: { text: "Split", key: "p" },
  insure: { text: "Insure", key: "i" },
  decline: { text: "No insurance", key: "n" },
};
const FIRST_BET = 50;
const HURRY_SECONDS = 5;
const BUZZ_MS = [120, 60, 120];

/** A seat's buttons and countdown, under a phone's cards or under the table. */
export function mountControls(parent: HTMLElement, match: Match, page: Page, seat: Seat): Screen {
  const shortcuts = new Map<string, HTMLButtonElement>();
  let moment: Moment | undefined;
  let isSending = false;
  let wasMyTurn = false;
  /** A hint holds only for the table that it was given for. */
  let hint: { action: Move["action"]; table: string } | undefined;

  function keyed(className: string, text: string, key: string, press: () => void): HTMLElement {
    const made = button(`bj-button ${className}`, text, press);
    made.setAttribute("aria-keyshortcuts", key.toUpperCase());
    shortcuts.set(key, made);
    return made;
  }

  async function send(move: Move): Promise<void> {
    isSending = true;
    draw(moment);
    const refusal = await match.move(move);
    isSending = false;
    if (refusal !== undefined) page.toast(refusal);
    draw(moment);
  }

  const buttons = Object.fromEntries(
    Object.entries(ACTIONS).map(([action, { text, key }]) => [
      action,
      keyed(`bj-${action}`, text, key, () => void send({ action: action as Action })),
    ]),
  );
  const hintButton = keyed("bj-hint", "Hint", "t", () => {
    const { table } = moment!;
    hint = { action: basicStrategy(table, seat).action, table: JSON.stringify(table) };
    draw(moment);
    page.announce(status.textContent);
  });

  const amount = h("input", "bj-amount");
  Object.assign(amount, { type: "number", inputMode: "numeric", min: MIN_BET, value: FIRST_BET });
  amount.setAttribute("aria-label", "Chips to bet");
  const betButton = keyed("bj-bet", "Bet", "b", () => {
    amount.blur();
    void send({ action: "bet", amount: Number(amount.value) });
  });
  amount.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") betButton.click();
  });
  const chips = CHIPS.map(({ value, color }) => {
    const chip = button("bj-chip", `${value}`, () => (amount.value = `${value}`));
    chip.style.background = color;
    return chip;
  });

  const status = h("p", "bj-status");
  const clock = h("span", "bj-clock");
  clock.setAttribute("role", "timer");
  const { hit, stand, double, split, insure, decline } = buttons;
  const panels = {
    betting: h("div", "bj-panel", h("div", "bj-chips", ...chips), amount, betButton),
    insurance: h("div", "bj-panel", insure, decline),
    playing: h("div", "bj-panel", double, split, hit, stand),
  };
  const heading = h("div", "bj-heading", clock, status, hintButton);
  const root = h("div", "bj-controls", heading, ...Object.values(panels));
  parent.append(root);

  function statusText(now: Moment, isMyTurn: boolean): string {
    const { stage, players } = now.table;
    if (hint && hint.action !== "bet") {
      return `Best move: ${ACTIONS[hint.action].text.toLowerCase()}`;
    }
    if (stage === "insurance" && isMyTurn) {
      return `Insurance for ${chipsText(insuranceCost(players[seat]))}?`;
    }
    const sealed = match.view?.own?.bet;
    return stage === "betting" && sealed ? `You bet ${chipsText(sealed)}` : headline(match, now);
  }

  function draw(now: Moment | undefined): void {
    moment = now;
    root.hidden = !now || !match.live;
    const player = now?.table.players[seat];
    if (!now || !player) return;
    const { stage, rules } = now.table;
    const isMyTurn = match.canMove && now.caughtUp;
    const legal = isMyTurn && !isSending ? match.moves().map(({ action }) => action) : [];
    if (!isMyTurn || hint?.table !== JSON.stringify(now.table)) hint = undefined;

    const shown = stage === "betting" || (stage === "insurance" && isMyTurn) ? stage : "playing";
    const isDone = player.left || (now.caughtUp && match.phase === "over");
    root.classList.toggle("bj-done", isDone);
    hintButton.hidden = isDone || stage === "betting";
    for (const [name, panel] of Object.entries(panels)) {
      panel.hidden = name !== shown || isDone;
    }
    for (const [action, each] of Object.entries(buttons)) {
      setUsable(each, legal.includes(action as Action));
      each.classList.toggle("bj-hinted", action === hint?.action);
    }
    double.hidden = split.hidden = rules === "party";
    setUsable(hintButton, legal.length > 0);
    setUsable(betButton, legal.includes("bet"));
    const highest = highestBet(player);
    chips.forEach((chip, i) => setUsable(chip, legal.includes("bet") && CHIPS[i].value <= highest));
    amount.readOnly = !legal.includes("bet");

    const seconds = isMyTurn ? secondsLeft(match, now) : undefined;
    clock.textContent = `${seconds ?? ""}`;
    clock.style.setProperty("--left", `${((seconds ?? 0) * 1000) / DECISION_MS}`);
    clock.classList.toggle("bj-hurry", seconds !== undefined && seconds <= HURRY_SECONDS);
    status.textContent = statusText(now, isMyTurn);
    root.classList.toggle("bj-my-turn", isMyTurn);

    if (isMyTurn && !wasMyTurn) {
      if (stage === "betting")
        amount.value = `${Math.min(Number(amount.value) || FIRST_BET, highest)}`;
      // A hand that has just taken a card is still in the same turn.
      if (stage !== "playing" || player.hands.every(({ cards }) => cards.length <= 2)) buzz();
    }
    wasMyTurn = isMyTurn;
  }

  function onKey(event: KeyboardEvent): void {
    const target = shortcuts.get(event.key.toLowerCase());
    if (!target || event.repeat || (event.target !== amount && isForThePage(event))) return;
    event.preventDefault();
    target.click();
  }
  addEventListener("keydown", onKey);

  return {
    draw,
    destroy() {
      removeEventListener("keydown", onKey);
      root.remove();
    },
  };
}

function buzz(): void {
  // iPhones cannot vibrate, and other browsers refuse until the page has been touched.
  if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(BUZZ_MS);
  playSound({ pitch: 660, ms: 120 }, { pitch: 880, ms: 200, afterMs: 110 });
}
