import assert from "node:assert/strict";
import { button, sees, useSite } from "../../client/site/site.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { devProject } from "./project.ts";

describe("the dev page", function () {
  this.timeout(240_000);
  const site = useSite({ games: [devProject()], devBoot: "1", data: tempFolder() });

  it("plays, steps back, edits the past, and returns to the branch that it left", async () => {
    const page = await site.newPage(undefined, { viewport: { width: 1280, height: 800 } });
    const world = page.getByRole("region", { name: "World" });
    await page.goto("/dev/race");
    await page.getByLabel("Who plays seat 1").selectOption("easy");
    await page
      .getByRole("region", { name: "Seat 0" })
      .getByRole("button", { name: /add 1/i })
      .click();
    await sees(page, "2 / 2");
    await button(page, "world.total: 3").waitFor();
    assert.deepEqual(await world.locator("del").allTextContents(), ["1", "1"]);
    await button(page, "world.lead: → world.pawns.1").waitFor();

    await button(page, "Go to the start").click();
    await button(page, "world.total: 0").waitFor();
    await page.reload();
    await button(page, "world.total: 0").click();
    await page.keyboard.type("777");
    await page.keyboard.press("Enter");
    await sees(page, "Edited: world.total");
    await button(page, "One move").first().click();
    await sees(page, 'The rules throw at step 2: Seat 0 plays {"add":2}');

    await page.goBack();
    await button(page, "Go to the end").click();
    await button(page, "world.total: 3").waitFor();
    await button(page, "Scenes").click();
    await button(page, "Nearly there").click();
    await button(page, "world.total: 292").waitFor();
  });
});
