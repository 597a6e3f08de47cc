import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { button, cubeMatch, drawn, sees, useSite } from "./site.ts";

describe("from a replay", () => {
  const site = useSite();
  let id: string;
  before(async () => {
    ({ id } = await cubeMatch([await site.guest("Ann"), await site.guest("Bob")], 7));
  });

  it("a visitor plays on against a bot, but not from the end", async () => {
    const page = await site.newPage();
    await page.goto(`/m/${id}?t=7`);
    await sees(page, "7 / 7");
    assert.ok(await button(page, "Play on from here").isDisabled());
    await button(page, "Step back").click();
    await button(page, "Play on from here").click();
    await page.getByLabel("Play as").selectOption("Bob");
    await page.getByRole("dialog").getByText("Hard").click();
    await page.getByRole("dialog").getByRole("button", { name: "Play", exact: true }).click();
    await sees(page, "Hard bot wins");
    assert.ok(!page.url().includes(id));
  });

  it("a link can hold the whole match, and says so if it is cut short", async () => {
    const file = await (await fetch(`${site.server.url}/api/matches/${id}/replay`)).text();
    const link = `/replay/tictactoe?t=6#${gzipSync(file).toString("base64")}`;
    const page = await site.newPage();
    await page.goto(link);
    await drawn(page);
    await sees(page, "6 / 7");
    await sees(page, "From a link");
    await page.goto(link.replace("t=6", "t=5").slice(0, -40));
    await sees(page, "This link holds no whole replay");
  });
});
