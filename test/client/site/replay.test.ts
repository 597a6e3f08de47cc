import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { oneleft } from "../../../games/index.ts";
import { startedMatch } from "../../support/sdk.ts";
import { button, cubeMatch, drawn, sees, useSite } from "./site.ts";

describe("the replay viewer", () => {
  const site = useSite();
  let id: string;
  before(async () => {
    ({ id } = await cubeMatch([await site.guest("Ann"), await site.guest("Bob")], 7));
  });

  it("steps, seeks, plays, links to a moment and downloads", async () => {
    const page = await site.newPage();
    const at = (position: number) => sees(page, `${position} / 7`);
    await page.goto(`/m/${id}?t=2`);
    await drawn(page);
    await at(2);
    await button(page, "Step forward").click();
    await at(3);
    await page.locator("#announcements").getByText("Ann marked column 2, row 1").waitFor();
    await page.keyboard.press("ArrowLeft");
    await at(2);
    await page.getByRole("button", { name: "Bob: 3, 2, 1" }).click();
    await at(6);
    await page.getByLabel("Moment", { exact: true }).fill("1");
    await sees(page, "Bob to move");

    await page.getByLabel("Seen by").selectOption("Bob");
    await button(page, "Share moment").click();
    const link = await page.getByLabel("Link to this moment").inputValue();
    assert.equal(link, `${site.server.url}/m/${id}?t=1&seat=1`);
    await button(page, "Close").click();

    await page.getByLabel("Speed").selectOption("8");
    await button(page, "Play").click();
    await at(7);
    await page.locator(".turn-bar").getByText("Ann wins").waitFor();

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.click("text=Download"),
    ]);
    const served = await fetch(`${site.server.url}/api/matches/${id}/replay`);
    assert.equal(readFileSync(await download.path(), "utf8"), await served.text());
  });

  it("does not vouch for a journal that was changed", async () => {
    const page = await site.newPage();
    await page.route("**/replay", async (route) => {
      const body = await (await route.fetch()).text();
      await route.fulfill({ body: body.replace(`"x":2,"y":1`, `"x":3,"y":3`) });
    });
    await page.goto(`/m/${id}`);
    await button(page, "Check this match").click();
    await sees(page, "This does not check out.");
    await sees(page, "(move) leads to another state than the one that was played");
  });
});

describe("a match whose version of the rules the site lacks", () => {
  const site = useSite({ games: [{ ...oneleft, rules: { ...oneleft.rules, version: 99 } }] });

  it("shows its stored result", async () => {
    const { id, rooms } = await startedMatch(site.server.url, "oneleft", 2);
    await rooms[0].request("resign");
    const page = await site.newPage();
    await page.goto(`/m/${id}`);
    await page.getByRole("heading", { name: "P1 wins" }).waitFor();
    await sees(page, "no longer has the rules");
    await page.getByRole("link", { name: "Download" }).waitFor();
  });
});
