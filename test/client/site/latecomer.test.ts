import assert from "node:assert/strict";
import { roomOf, take } from "../../support/rooms.ts";
import { startedMatch } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";
import { button, drawn, lingering, sees, TOAST_MS, useSite } from "./site.ts";

const HEARTS = new URL("../../../examples/hearts/game.ts", import.meta.url);
const SMALL_PHONE = { viewport: { width: 320, height: 568 }, hasTouch: true };

describe("someone who comes late, on a small phone", () => {
  const site = useSite({ games: [HEARTS] });

  it("is told whose seat they take and who is offline, and is shown the table after resigning", async () => {
    const host = await (await site.guest("Marguerite")).create("hearts", { private: true });
    for (let bot = 0; bot < 3; bot++) await host.request("addBot", { level: "easy" });
    await until(() => host.state.awaited === "0");
    await host.leave();
    const page = await site.newPage(undefined, SMALL_PHONE);
    await page.addInitScript(lingering(TOAST_MS));
    await page.goto(`/m/${host.roomId}`);
    await sees(page, "You take over from Bot 3");
    await drawn(page);
    const words = page.locator(".turn-bar > p > *");
    const lines = await words.evaluateAll((all) =>
      all.map((one) => [one.textContent, one.scrollWidth <= one.clientWidth]),
    );
    assert.deepEqual(lines, [
      ["Marguerite to move", true],
      ["Offline", true],
    ]);

    await button(page, "Resign").tap();
    assert.ok((await page.evaluate(() => scrollY)) > 0);
    await button(page, "Yes, resign").tap();
    await page.waitForFunction(() => scrollY === 0);
  });

  it("is shown the replay of a match that began and ended while the page was offline", async () => {
    const guest = await site.guest("Sleeper");
    const { roomId: id } = await guest.create("hearts", { private: true });
    const page = await site.newPage(guest, SMALL_PHONE);
    await page.goto(`/m/${id}`);
    const { driver } = roomOf(id);
    const socket: any = await until(() => driver.match.visitors.find((each) => each.page));
    await page.getByLabel("Invitation link").waitFor();
    await page.context().setOffline(true);
    socket.client.ref.terminate();
    for (const name of "BCD") await take(driver, { type: "join", player: name, name });
    await take(driver, { type: "start" });
    await take(driver, { type: "halt", reason: "stopped" });
    driver.send({ type: "retire" });
    await until(async () => (await site.server.service.store.wake(id)) === "closed");
    await page.context().setOffline(false);
    await button(page, "Step back").waitFor();
  });

  it("can look back at the scores of a deal of Hearts", async () => {
    const { id, guests } = await startedMatch(site.server.url, "hearts", 4, { seed: "1" });
    const { driver } = roomOf(id);
    const world = () => driver.match.machine.state.world as any;
    while (world().hands.flat().length > 1) await take(driver, { type: "timeout" });
    const page = await site.newPage(guests[0], SMALL_PHONE);
    await page.goto(`/m/${id}`);
    await drawn(page);
    while (world().trick.length > 0) await take(driver, { type: "timeout" });
    await page.getByRole("heading", { name: "Deal 1" }).waitFor();
    const scores = world().scores.map(String);
    await take(driver, { type: "timeout" });
    await button(page, "Last deal").tap();
    assert.deepEqual(await page.locator(".past .sheet > b").allInnerTexts(), scores);
  });
});
