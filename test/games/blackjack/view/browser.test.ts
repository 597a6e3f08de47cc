import assert from "node:assert/strict";
import { matchMaker } from "@colyseus/core";
import { cardName } from "../../../../games/blackjack/view/card-face.ts";
import { blackjack } from "../../../../games/blackjack/game.ts";
import { stacked } from "../stacked.ts";
import { buildSite, PHONE, useBrowser } from "../../../support/browser.ts";
import { testServer } from "../../../support/server.ts";
import { until } from "../../../support/until.ts";

/** Browsers trust loopback as they do HTTPS. Under this name it is a plain home network. */
const HOME = "home.test";
/** Drawn in software, so no larger than the table needs. */
const SCREEN = { viewport: { width: 900, height: 560 }, reducedMotion: "reduce" } as const;

/** A slow machine must not run out of time for a decision, and bots need not dawdle. */
function patient(game) {
  function next(world, match) {
    const wait = game.rules.next(world, match);
    return wait.wait?.length > 0 ? { ...wait, ms: 600_000 } : wait;
  }
  return { ...game, bot: { ...game.bot, paceMs: 0 }, rules: { ...game.rules, next } };
}

const idOf = (page) => /\/m\/([\w-]+)/.exec(page.url())![1];
const roomOf = (page): any => matchMaker.getLocalRoomById(idOf(page));
const button = (page, name) => page.getByRole("button", { name, exact: true });
const usable = (page, name) => button(page, name).and(page.locator("[aria-disabled=false]"));
const says = (page, text) => page.locator(".bj-summary", { hasText: text }).waitFor();

async function checkShuffle(page) {
  await button(page, "Check this shuffle").click();
  return page.locator(".verdict[data-passed]").textContent();
}

describe("Blackjack in Chromium", function () {
  this.timeout(240_000);
  const browser = useBrowser([`--host-resolver-rules=MAP ${HOME} 127.0.0.1`, "--no-proxy-server"]);
  let server;
  afterEach(() => server?.stop());

  async function newMatchPage(game, rules) {
    server = await testServer({ games: [patient(game)], site: await buildSite() });
    const page = await browser.newPage(SCREEN);
    await page.goto(`${server.url}/g/blackjack`);
    await page.getByLabel("Rules").selectOption({ label: rules });
    return page;
  }

  async function joinByPhone(url, name) {
    // One phone's animations show as much as those of three.
    const reducedMotion = name === "Ann" ? "no-preference" : "reduce";
    const phone = await browser.newPage({ ...PHONE, reducedMotion });
    await phone.addInitScript(`navigator.vibrate = () => (window.buzzed = true)`);
    await phone.goto(url);
    await button(phone, "Change your name").tap();
    await phone.getByRole("textbox", { name: "Name" }).fill(name);
    await button(phone, "Save").tap();
    return phone;
  }

  function showsItsHand(phone, seat) {
    const cards = phone.getByRole("group", { name: "Your cards" }).getByRole("img");
    return until(async () => {
      const shown = await cards.evaluateAll((all) => all.map((card) => card.ariaLabel));
      const [hand] = roomOf(phone).driver.match.machine.state.world.players[seat].hands;
      return shown.join() === hand.cards.map(cardName).join();
    }, 60_000);
  }

  it("plays with a table and three phones over plain HTTP, one of which drops and returns", async () => {
    let dealer = blackjack;
    const setup = (options, match) => dealer.rules.setup(options, match);
    const table = await newMatchPage(
      { ...blackjack, rules: { ...blackjack.rules, setup } },
      "Party",
    );
    await table.getByLabel("Rounds").fill("1");
    await button(table, "Host on this screen").click();
    await table.getByText("--host 0.0.0.0").waitFor();
    assert.equal(await table.getByRole("img", { name: /QR code/ }).count(), 0);

    server.service.siteInfo.networkUrl = `http://${HOME}:${server.port}/`;
    await table.reload();
    const url = `http://${HOME}:${server.port}/m/${idOf(table)}`;
    await table.getByRole("img", { name: `QR code for ${url}` }).waitFor();
    const phones = [];
    for (const name of ["Ann", "<b>Bo</b>", "Cy"]) {
      phones.push(await joinByPhone(url, name));
      await table.locator(".bj-names li", { hasText: name }).waitFor();
    }
    const withheld = "[isSecureContext, crypto.subtle, crypto.randomUUID, navigator.wakeLock]";
    assert.deepEqual(await phones[0].evaluate(`${withheld}.filter(Boolean)`), []);

    const { state, driver } = roomOf(table);
    await table.getByText(`Commitment ${state.commitment.slice(0, 12)}`).waitFor();
    await table.keyboard.press("Space");
    await Promise.all(phones.map(showsItsHand));

    await phones[1].context().setOffline(true);
    driver.match.visitors.find(({ seat }) => seat === 1)?.client.ref.terminate();
    await until(() => !state.seats[1].connected);
    await phones[1].context().setOffline(false);
    await until(() => state.seats[1].connected);
    await showsItsHand(phones[1], 1);
    assert.equal(state.seats.length, 3);

    while ((await until(() => state.awaited || state.phase === "over")) !== true) {
      const phone = phones[state.awaited];

      await usable(phone, "Hint").tap();
      assert.match(await phone.locator(".bj-clock").textContent(), /^\d+$/);
      assert.ok(await phone.evaluate("window.buzzed"));
      const shown = state.deadline;
      await phone.locator(".bj-hinted").tap();
      await until(() => state.deadline !== shown);
    }

    const { winners } = state.outcome;
    await says(table, winners.length > 0 ? "the match" : "Dealer wins the match");
    for (const seat of winners) await says(phones[seat], /You( and .*|, .*)? win the match/);
    const ending = await table.locator(".bj-summary").textContent();

    assert.equal(await checkShuffle(phones[1]), "It all checks out.");
    await phones[1].getByText("Your salt went into the key.").waitFor();
    const { shoe } = roomOf(table).driver.match.machine.state.world;
    await phones[1].getByText(`Shoe 1: ${shoe.dealt} of 312 cards dealt`).waitFor();
    assert.equal(await phones[1].locator(".bj-evidence .bj-small").count(), 312);

    // Space opens the next lobby, starts it, asks in mid-game, and then ends that match too.
    // Its shoe is stacked, or three naturals could end it first.
    dealer = stacked("2 3 4");
    for (const presses of [1, 3]) {
      const id = idOf(table);
      await table.keyboard.press("Space");
      if (presses > 1) {
        await button(table, "New match").waitFor();
        await table.keyboard.press("Space");
        await table.getByRole("dialog", { name: "End this match?" }).waitFor();
        await table.keyboard.press("Space");
      }
      await until(() => idOf(table) !== id && phones.every((each) => idOf(each) === idOf(table)));
      await usable(table, "Start").waitFor();
      await until(() => roomOf(table).driver.match.visitors.length === 4);
      assert.equal(roomOf(table).state.phase, "lobby");
    }

    const visitor = await browser.newPage(PHONE);
    await visitor.goto(`${url}?t=999`);
    await says(visitor, ending);
  });

  it("plays casino rules by keyboard on a screen of one's own, and catches a stacked shoe", async () => {
    // Eights against a six. The bots have twenties, and the dealer draws to 21 in three more cards.
    const page = await newMatchPage(stacked("8 T T 6 8h K K 2 3 T 9 4 2 7"), "Casino");
    await page.getByLabel("Rounds").fill("1");
    await button(page, "Play now").click();

    const amount = page.getByLabel("Chips to bet");
    await usable(page, "Bet").waitFor();
    await amount.fill("5000");
    await amount.press("Enter");
    await page.getByText("You cannot bet more than the 1000 chips").first().waitFor();
    await amount.fill("75");
    await amount.press("Enter");

    for (const [name, key] of [
      ["Split", "p"],
      ["Double", "d"],
      ["Stay", "s"],
    ]) {
      await usable(page, "Hint").waitFor();
      await page.keyboard.press("t");
      await page.locator(".bj-hinted", { hasText: name }).waitFor();
      await page.keyboard.press(key);
    }

    // The page around the table must not name the winner while the dealer is still drawing.
    const tableWhenTold = await until(() =>
      page.evaluate(
        () =>
          document.querySelector(".winner") && document.querySelector(".bj-summary")!.textContent,
      ),
    );
    assert.match(tableWhenTold, /20 Lose.*18 Lose.*: 21\..*win the match/);
    assert.equal(roomOf(page).state.outcome.scores[0], 775);
    assert.equal(await checkShuffle(page), "This does not check out.");
  });
});
