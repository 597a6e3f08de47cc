import assert from "node:assert/strict";
import { oneleft, tictactoe } from "../../../games/index.ts";
import { until } from "../../support/until.ts";
import { cubeMatch, drawn, sees, useSite } from "./site.ts";

describe("days per move on the site", () => {
  const DAY_MS = 86_400_000;
  const next = (world, match) => {
    const wait = oneleft.rules.next(world, match);
    return "wait" in wait ? { ...wait, ms: 30 * DAY_MS } : wait;
  };
  const slow = { ...oneleft, rules: { ...oneleft.rules, next } };
  const site = useSite({ games: [tictactoe, slow], limits: { sleepMs: 1 } });

  it("lists a player's sleeping matches by urgency, and leads from one move to the next", async () => {
    const [ann, bob] = [await site.guest("Ann"), await site.guest("Bob")];
    const ids: string[] = [];
    for (const [clock, moves] of [
      ["1 day", 2],
      ["14 days", 1],
      ["3 days", 0],
    ] as const) {
      const { id, rooms } = await cubeMatch([ann, bob], moves, { options: { clock } });
      await Promise.all(rooms.map((room) => room.leave()));
      ids.push(id);
    }
    await until(async () => (await site.server.service.store.countAsleep()) === 3);

    const page = await site.newPage(ann);
    await page.goto("/");
    await sees(page, "It is your turn in 2 matches.");
    const rows = page.locator(".match-row", { hasText: "With Bob" });
    const [first, second, third] = await rows.allTextContents();
    assert.match(first, /Your turn, 23 h left/);
    assert.match(second, /Your turn, 71 h left/);
    assert.match(third, /Waiting, 13 days left/);

    await rows.first().click();
    await drawn(page);
    await sees(page, /^23 h \d+ min$/);
    const next = page.getByRole("link", { name: "Next match" });
    assert.equal(await next.count(), 0);
    await page.locator("[data-cell]:visible").last().click();
    await next.waitFor();
    await next.click();
    await sees(page, "2 days 23 h");
    assert.ok(page.url().endsWith(`/m/${ids[2]}`));
  });

  it("gives no warning at the start of a turn of 30 days", async () => {
    const guest = await site.guest("Slow");
    const { roomId } = await guest.create("oneleft", { options: { players: 1 } });
    const page = await site.newPage(guest, { webgl: "absent" });
    await page.goto(`/m/${roomId}`);
    await sees(page, "29 days 23 h");
    await sees(page, "This game needs WebGL");
    assert.doesNotMatch((await page.locator("#announcements").textContent())!, /seconds left/);
  });
});
