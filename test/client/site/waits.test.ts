import assert from "node:assert/strict";
import { tictactoe } from "../../../games/index.ts";
import { PHONE } from "../../support/browser.ts";
import { roomOf, take } from "../../support/rooms.ts";
import { until } from "../../support/until.ts";
import { button, cubeMatch, drawn, sees, useSite } from "./site.ts";

const WEREWOLF = new URL("../../../examples/werewolf/game.ts", import.meta.url);

describe("waits on the site", function () {
  this.timeout(180_000);
  const site = useSite({ games: [tictactoe, WEREWOLF] });

  it("draws both time banks on a phone, and a draw is declined, offered and agreed", async () => {
    const guests = [await site.guest("Crosses"), await site.guest("Noughts")];
    const { id, rooms } = await cubeMatch(guests, 1, { options: { clock: "5+3" } });
    const page = await site.newPage(guests[1], PHONE);
    await page.goto(`m/${id}`);
    await drawn(page);
    const banks = page.getByRole("list", { name: "Time banks" }).getByRole("timer");
    assert.match(await banks.first().innerText(), /^(5:0\d|4:\d\d)$/);
    const running = () => banks.evaluateAll((all) => all.map((bank) => "running" in bank.dataset));
    assert.deepEqual(await running(), [false, true]);

    await rooms[0].request("move", { move: { draw: "offer" } });
    await sees(page, "Crosses offers a draw");
    await button(page, "Decline").click();
    await until(() => rooms[0].state.shared.drawOffers?.length === 0);
    assert.ok(await button(page, "Offer a draw").isDisabled());
    for (const key of ["d", "Enter"]) await page.keyboard.press(key);
    await until(() => rooms[0].state.awaited === "0");
    await button(page, "Offer a draw").click();
    await button(page, "Draw offered").waitFor();
    assert.deepEqual(await running(), [true, false]);
    await rooms[0].request("move", { move: { draw: "accept" } });
    await sees(page, "By agreement");
  });

  it("plays Werewolf on phones: a secret night, the pack's chat and a team's win", async () => {
    const guests = await Promise.all(
      Array.from({ length: 7 }, (_, i) => site.guest(`Player ${i}`)),
    );
    const options = { night: 120, talk: 600 };
    const rooms = [await guests[0].create("werewolf", { options })];
    const id = rooms[0].roomId;
    for (const guest of guests.slice(1)) rooms.push(await guest.joinById(id));
    await rooms[0].request("start");
    await until(() => rooms[0].state.phase === "playing");
    const { driver } = roomOf(id);
    const world = driver.match.machine.state.world as any;
    const passDeadline = () => take(driver, { type: "timeout" });
    const [first, mate] = [world.roles.indexOf("wolf"), world.roles.lastIndexOf("wolf")];
    const [sleeper, prey] = [world.roles.indexOf("villager"), world.roles.lastIndexOf("villager")];
    const [wolf, villager] = await Promise.all(
      [first, sleeper].map((seat) => site.newPage(guests[seat], PHONE)),
    );
    for (const page of [wolf, villager]) await page.goto(`m/${id}`).then(() => drawn(page));
    const tile = (page, seat) => page.locator(".people > button").nth(seat);

    await sees(wolf, "You are a wolf");
    await until(async () => (await wolf.title()).startsWith("Your turn"));
    assert.doesNotMatch(await villager.title(), /turn|Player/);
    assert.equal(await villager.locator('.seats [aria-current="true"]').count(), 0);
    assert.ok(await villager.getByLabel("Say something").isDisabled());
    await wolf.getByPlaceholder("Say to pack").fill("the last villager");
    await wolf.keyboard.press("Enter");
    await until(() => rooms[mate].messages.some(({ body }) => body.text === "the last villager"));
    await tile(wolf, prey).tap();
    await button(wolf, `Hunt Player ${prey}`).tap();
    await sees(wolf, `The prey is Player ${prey}.`);
    await wolf.getByPlaceholder("Say to pack").fill("a bluff");

    await passDeadline();
    await sees(villager, `Player ${prey}, a villager, was killed in the night.`);
    await tile(villager, first).tap();
    await button(villager, "Claim: wolf").tap();
    await sees(wolf, /claims to be the seer/);
    await tile(wolf, sleeper).tap();
    await button(wolf, "Accuse").tap();
    // Dawn has left the field with the pack, and the draft does not follow it to the village.
    assert.equal(await button(wolf, "Pack").getAttribute("aria-pressed"), "true");
    await button(wolf, "Village").tap();
    assert.equal(await wolf.getByLabel("Say something").inputValue(), "");
    await wolf.getByLabel("Say something").fill("not me");
    await button(wolf, "Pack").tap();
    await wolf.getByLabel("Say to pack").press("Enter");
    await until(() => rooms[mate].messages.some(({ body }) => body.text === "a bluff"));
    await button(wolf, "Village").tap();
    await wolf.getByLabel("Say something").press("Enter");
    await villager.getByRole("log").getByText("not me").waitFor();
    assert.doesNotMatch(await villager.getByRole("log").innerText(), /bluff|last villager/);
    await tile(wolf, sleeper).tap();
    await button(wolf, "Pack").tap();
    await wolf.getByLabel("Say to pack").fill("unsent");

    await passDeadline();
    await villager.locator(".werewolf[data-phase=vote]").waitFor();
    await tile(villager, first).tap();
    await button(villager, `Banish Player ${first}`).tap();
    await sees(villager, "Waiting for the other votes.");
    await passDeadline();
    await sees(wolf, `Player ${first}, a wolf, was banished.`);
    await rooms[mate].request("resign");
    if (driver.match.machine.state.phase !== "over") await passDeadline();
    await sees(villager, "Your team wins");
    await sees(wolf, "The village wins");
    assert.ok(await wolf.getByLabel("Say to pack").isDisabled());
    await button(wolf, "Everyone").tap();
    assert.equal(await wolf.getByLabel("Say something").inputValue(), "");
  });
});
