import assert from "node:assert/strict";
import axe from "axe-core";
import type { Page } from "playwright-core";
import type { SdkGuest } from "../../support/sdk.ts";
import { button, cubeMatch, drawn, sees, useSite } from "./site.ts";

const HTML = `<img src=x id=injected>`;
const NAME = `${HTML}<b>&amp;`;
const NARROW = { viewport: { width: 320, height: 480 } };

async function faultsOf(page: Page, theme: "light" | "dark") {
  await page.emulateMedia({ colorScheme: theme });
  await page.waitForSelector(`:root[data-theme=${theme}]`, { state: "attached" });
  // The themes differ only in colour.
  const runOnly = theme === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
  const options = JSON.stringify({ runOnly, resultTypes: ["violations"] });
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${options})`);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${theme}, ${id}: ${html}`));
}

/** Once the page shows `text`, axe finds nothing serious in it, and no name has become markup. */
async function inspect(page: Page, text?: string) {
  if (text) await sees(page, text);
  if (await page.evaluate("typeof axe === 'undefined'")) await page.evaluate(axe.source);
  assert.deepEqual([...(await faultsOf(page, "light")), ...(await faultsOf(page, "dark"))], []);
  assert.equal(await page.locator("#injected").count(), 0);
  const overflow = await page.evaluate("document.documentElement.scrollWidth - innerWidth");
  assert.equal(overflow, 0, "the page scrolls sideways");
}

describe("every page, light and dark, with HTML for names", () => {
  const site = useSite();
  let guests: SdkGuest[];
  let finished: string;
  before(async () => {
    guests = [await site.guest(NAME), await site.guest(`2${NAME}`)];
    finished = (await cubeMatch(guests, 7)).id;
    // A rating is listed once it has met three opponents.
    for (const name of ["Cat", "Dan"]) await cubeMatch([guests[1], await site.guest(name)], 7);
    await cubeMatch(guests, 2, { options: { turnSeconds: 0 } });
    await guests[1].create("oneleft", { table: `table ${HTML}` });
    site.server.service.roomServices.notice = `notice ${HTML}`;
  });

  it("the front page, a game, a player and a wrong address, on a phone", async () => {
    const page = await site.newPage(guests[0], NARROW);
    await page.goto("/");
    await sees(page, `notice ${HTML}`);
    await sees(page, `With 2${HTML.slice(0, -1)}…`);
    await inspect(page, `table ${HTML}`);
    await page.getByRole("heading", { name: "3D tic-tac-toe" }).click();
    await page.getByText("Table name, privacy and seed").click();
    await page.getByRole("rowheader", { name: `2${NAME}` }).waitFor();
    assert.match(await page.getByRole("row").last().innerText(), /^1\s.*\s\d{4}\s+3$/s);
    await inspect(page, "Leaderboard");
    await page.click(".masthead .me");
    await inspect(page, "Won");
    assert.equal(await page.title(), `${NAME} · Roomwright`);
    await button(page, "Play on another device").click();
    await inspect(page, "Keep it secret");
    await page.goto("/no/such/page");
    await inspect(page, "No page has this address");
  });

  it("a lobby, a match with chat, its result and a replay", async () => {
    const page = await site.newPage(guests[0]);
    await page.goto("/");
    await page.click("[data-game=tictactoe] >> text=Invite friends");
    await inspect(page, "Free seat");
    const other = await guests[1].joinById(page.url().split("/").at(-1)!);
    await other.request("chat", { text: `line ${HTML}` });
    await drawn(page);
    await inspect(page, `line ${HTML}`);
    await other.request("resign");
    await inspect(page, "You win");
    await page.goto(`/m/${finished}?t=7`);
    await drawn(page);
    await inspect(page, `${HTML}… wins`);
    await button(page, "Check this match").click();
    await inspect(page, "It all checks out.");
  });

  for (const game of ["oneleft", "blackjack", "nuggets", "wolf"]) {
    it(`the page and a match of ${game}`, async () => {
      const page = await site.newPage(guests[0], NARROW);
      await page.goto(`/g/${game}`);
      await inspect(page, "Nobody is ranked yet");
      await button(page, "Play now").click();
      await drawn(page);
      await inspect(page);
    });
  }
});
