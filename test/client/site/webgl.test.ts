import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { until } from "../../support/until.ts";
import { button, drawn, sees, useSite } from "./site.ts";

/** More than the 16 contexts that a browser allows a page. */
const ROUND_TRIPS = 18;
const SMALL = { viewport: { width: 320, height: 420 } };

/** Keeps a weak hold on each context and texture that the page makes. */
const CENSUS = `{
  window.census = { contexts: [], textures: [] };
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (type, ...rest) {
    const context = getContext.call(this, type, ...rest);
    const isNew = !census.contexts.some((held) => held.deref() === context);
    if (context && type.startsWith("webgl") && isNew) census.contexts.push(new WeakRef(context));
    return context;
  };
  const { createTexture } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.createTexture = function () {
    const texture = createTexture.call(this);
    if (texture) census.textures.push(new WeakRef(texture));
    return texture;
  };
}`;

async function census(page: Page) {
  await page.requestGC();
  return page.evaluate<{ working: number; contexts: number; textures: number }>(`{
    const [contexts, textures] = Object.values(census).map((all) => all.flatMap((held) => held.deref() ?? []));
    const working = contexts.filter((context) => !context.isContextLost()).length;
    ({ working, contexts: contexts.length, textures: textures.length });
  }`);
}

/** The canvas with what lies over it, once it has stopped changing. */
async function picture(page: Page) {
  let last = "";
  return until(async () => {
    const before = last;
    last = (await page.locator(".game-view").screenshot()).toString("base64");
    return last === before && last;
  });
}

describe("WebGL", () => {
  const site = useSite();

  async function openMatch(game: string) {
    const guest = await site.guest("Ann");
    const room = await guest.create(game, { options: { players: 1, turnSeconds: 0 } });
    const page = await site.newPage(guest, { ...SMALL, webgl: "drawn" });
    await page.addInitScript(CENSUS);
    await page.goto(`/m/${room.roomId}`);
    await drawn(page);
    return page;
  }

  // The cube has letters in its picture, and the two use different engines.
  for (const [game, restored] of [
    ["tictactoe", true],
    ["oneleft", false],
  ] as const) {
    it(`draws ${game} as before when its context is lost${restored ? " and restored" : " for good"}`, async () => {
      const page = await openMatch(game);
      const before = await picture(page);
      await page.evaluate(`{
        const canvas = document.querySelector(".game-view canvas");
        const extension = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        canvas.closest(".game-view").classList.add("old");
        if (${restored}) canvas.addEventListener("webglcontextlost", () => setTimeout(() => extension.restoreContext()));
        extension.loseContext();
      }`);
      await page.waitForSelector(".game-view[data-mounted]:not(.old)");
      await until(async () => (await picture(page)) === before);
    });
  }

  it(`piles up no contexts or textures over ${ROUND_TRIPS} trips from the front page to a game`, async function () {
    this.timeout(180_000);
    const guest = await site.guest("Bob");
    const games = ["tictactoe", "oneleft"];
    const ids: string[] = [];
    for (const game of games) {
      ids.push((await guest.create(game, { options: { players: 1, turnSeconds: 0 } })).roomId);
    }
    const page = await site.newPage(guest, SMALL);
    await page.addInitScript(CENSUS);
    await page.goto("/");
    async function visit(trip: number) {
      await page.dispatchEvent(`a[href="m/${ids[trip % ids.length]}"]`, "click");
      await drawn(page);
      await page.evaluate("new Promise(requestAnimationFrame)");
      await page.dispatchEvent(".brand", "click");
      await page.waitForSelector(".cards");
    }
    for (let trip = 0; trip < games.length; trip++) await visit(trip);
    const first = await census(page);
    for (let trip = games.length; trip < ROUND_TRIPS; trip++) await visit(trip);
    const last = await census(page);
    assert.ok(last.working <= first.working, `${last.working} contexts still work`);
    assert.ok(last.contexts <= first.contexts, `${last.contexts} contexts are held`);
    assert.ok(last.textures <= first.textures, `${last.textures} textures are held`);
  });

  for (const game of ["tictactoe", "oneleft"]) {
    it(`tells a browser without it what to do, and plays ${game} as text`, async () => {
      const page = await site.newPage(undefined, { webgl: "absent" });
      await page.goto(`/play/${game}?level=easy`);
      await sees(page, "This game needs WebGL");
      await button(page, "Show it as text").click();
      await page.locator(".generic-view button").first().click();
      await page.locator("#announcements").getByText("You played").waitFor();
    });
  }
});
