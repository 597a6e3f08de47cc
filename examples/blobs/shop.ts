import { h, isForThePage, type Page, type ShownMatch } from "roomwright/client";
import { priceOf, TOP_LEVEL, UPGRADES, whyNot, type rules, type Upgrade } from "./rules.ts";

const BOONS = { fins: "Swim faster", eyes: "See further", belly: "Eat better" };

/** The menu of upgrades. Call `update` whenever the match has changed. */
export function createShop(match: ShownMatch<typeof rules>, page: Page, signal: AbortSignal) {
  async function purchase(buy: Upgrade) {
    const refusal = await match.move({ buy });
    if (refusal) page.toast(refusal);
  }

  const offers = UPGRADES.map((upgrade, index) => {
    // Their text changes in place: a click is lost if what is under the pointer is replaced.
    const [level, price] = [new Text(), new Text()];
    const name = h("b", "", h("kbd", "", String(index + 1)), BOONS[upgrade]);
    const parts = [name, h("span", { ariaHidden: "true" }, level), h("small", "", price)];
    const button = h("button", { onclick: () => purchase(upgrade) }, ...parts);
    return { upgrade, button, level, price };
  });
  const element = h("div", "shop", ...offers.map(({ button }) => button));

  function press(event: KeyboardEvent) {
    const upgrade = UPGRADES[Number(event.key) - 1];
    if (upgrade && match.canMove && !event.repeat && !isForThePage(event)) void purchase(upgrade);
  }
  addEventListener("keydown", press, { signal });

  function update() {
    const { blobs, kit } = match.view!.own ?? {};
    element.hidden = !kit;
    if (!kit) return;
    for (const { upgrade, button, level, price } of offers) {
      const owned = kit[upgrade];
      level.data = "●".repeat(owned).padEnd(TOP_LEVEL, "○");
      price.data = owned < TOP_LEVEL ? `${priceOf(owned)} mass` : "Full";
      button.disabled = whyNot(upgrade, blobs![match.seat!], kit) !== undefined;
    }
  }
  return { element, update };
}
