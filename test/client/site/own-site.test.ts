import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { startedMatch } from "../../support/sdk.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { drawn, sees, useSite } from "./site.ts";

const CONNECT_FOUR = new URL("../../../examples/connect-four/game.ts", import.meta.url);
const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4.5" cy="4.5" r="4" fill="#c33"/></svg>`;

/** What a browser does to a frame when third parties may store nothing. */
const NO_STORAGE = `if (self !== top) for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });
}`;

describe("an author's own site", () => {
  const [logo, style] = ["logo.svg", "site.css"].map((name) => join(tempFolder(), name));
  writeFileSync(logo, LOGO);
  writeFileSync(style, ":root { --accent: #a02020 } .above .turn-bar { border-radius: 3px }");
  const own = {
    name: "Four in a Row",
    logo,
    style,
    frontGame: "connect-four",
    allowFrame: [] as string[],
  };
  const portal = createServer((_request, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(`<iframe src="${site.server.url}" width="800" height="500"></iframe>`);
  });
  before(async () => {
    await once(portal.listen(0, "127.0.0.1"), "listening");
    own.allowFrame.push(`http://127.0.0.1:${(portal.address() as AddressInfo).port}`);
  });
  after(() => portal.close().closeAllConnections());
  const site = useSite({ games: [CONNECT_FOUR], site: own });

  it("has their name, logo and styles, and their game as its front page", async () => {
    const { guests } = await startedMatch(site.server.url, "connect-four", 2);
    const page = await site.newPage(guests[0]);
    await page.goto("/");
    await sees(page, "New match");
    assert.equal(await page.title(), "Connect Four · Four in a Row");
    assert.doesNotMatch(await page.innerText("body"), /Roomwright/);
    await page.locator(".brand img").evaluate((image: HTMLImageElement) => image.decode());
    await page.getByRole("link", { name: /Resume/ }).click();
    await drawn(page);
    assert.equal(
      await page.locator(".turn-bar").evaluate((bar) => getComputedStyle(bar).borderRadius),
      "3px",
    );
  });

  it("styles nothing in a view by the page's classes, but for the buttons that it offers", async () => {
    const { id, guests } = await startedMatch(site.server.url, "connect-four", 2);
    const page = await site.newPage(guests[0]);
    await page.goto(`/m/${id}`);
    await drawn(page);
    const styled = await page.evaluate(String.raw`{
      const view = document.querySelector(".game-view");
      const sheets = [...document.styleSheets].filter(({ href }) => href?.includes("/assets/"));
      const text = sheets.flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText)).join();
      const names = new Set(text.match(/(?<=\.)[a-z][\w-]*/g));
      const styleOf = (className) => {
        const probe = view.appendChild(Object.assign(document.createElement("div"), { className }));
        const style = getComputedStyle(probe);
        const values = [...style].map((name) => style.getPropertyValue(name)).join();
        return probe.remove(), values;
      };
      const plain = styleOf("");
      names.has("panel") && [...names].filter((name) => styleOf(name) !== plain).sort();
    }`);
    assert.deepEqual(styled, ["button", "sr-only"]);
  });

  it("is played in a frame of an origin that they name, with no storage, and in no other", async () => {
    const page = await site.newPage();
    await page.addInitScript(NO_STORAGE);
    await page.goto(own.allowFrame[0]);
    const frame = page.frameLocator("iframe");
    await frame.getByRole("button", { name: "Play now" }).click();
    await frame.getByText("Your turn").waitFor();
    await frame.locator(".connect-four button").first().click();
    await frame.locator(".connect-four span:not(:empty)").nth(1).waitFor();
    await frame.locator(".brand").click();
    await frame.getByRole("link", { name: /Resume/ }).waitFor();

    const refused = page.waitForEvent("console", (line) => line.text().includes("frame-ancestors"));
    await page.goto(own.allowFrame[0].replace("127.0.0.1", "localhost"));
    await refused;
    await page.close();
    site.violations.length = 0;
  });
});
