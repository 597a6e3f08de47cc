import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { mock } from "node:test";
import express from "express";
import type { Page } from "playwright-core";
import { buildCommand } from "../../../tools/build/command.ts";
import { buildSite } from "../../support/browser.ts";
import { adding, writeFiles } from "../../support/game-files.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { button, sees, useSite } from "./site.ts";

const FILES = {
  // Whoever takes the last of seven wins. Its bot fails on a page's own thread.
  "heap.ts": `
    import { defineGame, turnRules, z } from "roomwright";
    export const heap = defineGame({
      name: "heap", title: "Heap <1>", publicRules: true,
      rules: turnRules({
        seats: 2,
        options: z.object({
          size: z.int().min(1).max(9).default(7).meta({ title: "Size" }),
          stake: z.int().min(1).max(100).multipleOf(5).default(10),
          bonus: z.int().multipleOf(10).default(100),
          odds: z.number().min(0.07).multipleOf(0.01).default(0.07),
        }),
        move: z.int(),
        setup: ({ size }) => ({ left: size, turn: 0 }),
        shared: (world) => world,
        moves: () => [1, 2],
        play(world, seat, take) { world.left -= take; world.turn = 1 - seat; },
        next: ({ left, turn }) => (left <= 0 ? { winners: [1 - turn] } : { wait: [turn] }),
      }),
      bot: { searches: true, paceMs: 0, move: () => (globalThis.document ? 9 : 1) },
      view: () => import("./view.ts"),
    });`,
  // Each has a word of their own. Two turns are taken in the open, and then the second seat's in secret.
  "words.ts": `
    import { defineGame, turnRules, z } from "roomwright";
    export const words = defineGame({
      name: "words", publicRules: true,
      rules: turnRules({
        seats: 2,
        move: z.int(),
        setup: () => ({ left: 3 }),
        shared: (world) => world,
        own: (_world, seat) => ({ word: ["apple", "pear"][seat] }),
        moves: () => [1],
        play: (world) => void world.left--,
        timeout() {},
        next: ({ left }) =>
          left === 0 ? { winners: [1] } : { wait: [left === 3 ? 0 : 1], secret: left === 1, ms: 600_000 },
      }),
      view: () => import("./view.ts"),
    });`,
  "order.ts": `
    import { defineGame, flowRules, z } from "roomwright";
    const shape = z.object({ tip: z.number().nullable(), side: z.enum(["rice", "chips"]).nullable() });
    export const order = defineGame({
      name: "order", publicRules: true,
      rules: flowRules({
        seats: 1,
        setup: () => ({}),
        shared: (world) => world,
        *round(_world, match) {
          const otherwise = () => ({ tip: 1, side: "rice" });
          const { tip, side } = yield* match.ask(0, "order", { shape, otherwise, ms: 600_000 });
          match.log("Ordered " + tip + " and " + side);
          return { winners: [0] };
        },
      }),
    });`,
  "view.ts": `
    import { h } from "roomwright/client";
    export default { mount(element, match, page) {
      const word = match.view.own?.word;
      function play(take) {
        match.move(take);
        if (word !== "apple") return;
        page.toast(word);
        page.confirm(word, "Yes");
      }
      const draw = () => element.replaceChildren(
        h("p", {}, match.view.shared.left + " left " + (match.view.own?.word ?? "")),
        ...match.moves().map((take) => h("button", { onclick: () => play(take) }, "Take " + take)),
      );
      draw();
      const stop = match.onChange(draw);
      return { destroy() { stop(); if (word) queueMicrotask(() => page.announce(word)); } };
    } };`,
  "private.ts": adding(1),
};

describe("play at one device", () => {
  const folder = tempFolder();
  writeFiles(FILES, folder);
  const site = useSite({
    games: ["heap", "words", "order", "private"].map((name) => join(folder, `${name}.ts`)),
  });
  const press = (page: Pick<Page, "getByRole">, name: string) => button(page as Page, name).click();

  async function begin(page: Page) {
    await page.getByLabel("Name of player 1").fill("Ann");
    await page.getByLabel("Name of player 2").fill("Ben");
    await press(page, "Start");
  }

  it("is offered where the rules are public, takes the options along, and needs no server", async () => {
    const page = await site.newPage();
    const offer = page.getByRole("link", { name: "Pass and play" });
    await page.goto("/g/adding");
    await sees(page, "New match");
    assert.equal(await offer.count(), 0);
    await page.goto("/g/heap");
    await page.getByLabel("Size").selectOption("3");
    await page.getByLabel("Stake").fill("15");
    await offer.click();
    await page.getByLabel("Name of player 1").waitFor();
    assert.equal(await page.getByLabel("Stake").inputValue(), "15");
    assert.equal(await page.locator("input:invalid").count(), 0);
    await begin(page);
    await sees(page, "3 left");
    await page.context().setOffline(true);
    await press(page, "Take 1");
    await sees(page, "Ben, your turn");
    await press(page, "Take 2");
    await sees(page, "Ben wins");
    await press(page, "Play again");
    await sees(page, "3 left");
    await sees(page, "Ben, your turn");
  });

  it("says so when a saved match cannot go on under new rules", async () => {
    const page = await site.newPage();
    await page.goto("/local/heap");
    await begin(page);
    await sees(page, "7 left");
    await page.addInitScript(() => {
      const key = `roomwright.local.heap.${location.hash.slice(1)}`;
      const saved = JSON.parse(localStorage.getItem(key)!);
      Object.assign(saved.record.header, { build: "earlier", options: { size: 5 } });
      localStorage.setItem(key, JSON.stringify(saved));
    });
    await page.reload();
    await sees(page, "The match cannot go on: the game has changed since it was saved.");
    await begin(page);
    await sees(page, "7 left");
  });

  it("covers the screen between players, after a reload too, and names nobody in a secret wait", async () => {
    const page = await site.newPage();
    const words = async () => (await page.content()).match(/apple(?!-)|\bpear/g) ?? [];
    await page.goto("/local/words");
    await begin(page);
    await sees(page, "Pass to Ann");
    assert.deepEqual(await words(), []);
    await press(page, "I am Ann");
    await sees(page, "3 left apple");
    await press(page, "Take 1");
    await sees(page, "Pass to Ben");
    assert.deepEqual(await words(), []);
    await page.reload();
    await press(page, "I am Ben");
    await sees(page, "2 left pear");
    await press(page, "Take 1");
    await sees(page, "1 left pear");

    await page.reload();
    await press(page, "I am Ann");
    await sees(page, "Secret moves");
    await press(page, "Pass to Ben");
    await press(page, "I am Ben");
    await press(page, "Take 1");
    await sees(page, "0 left pear");
  });

  it("takes None for an answer that may be null, and lists it once", async () => {
    const page = await site.newPage();
    await page.goto("/local/order");
    await press(page, "Start");
    await button(page, "Submit").waitFor();
    const sides = await page.getByLabel("Side").locator("option").allTextContents();
    assert.deepEqual(sides, ["Rice", "Chips", "None"]);
    await press(page, "Submit");
    await sees(page, "Ordered null and null");
  });

  describe("as a static site", () => {
    const root = tempFolder();
    const out = join(root, "some/path");
    const missed: string[] = [];
    let host: Server;
    let url: string;
    const build = async (name: string, to = out) =>
      buildCommand(join(folder, name), { static: true, out: to, site: await buildSite() });
    before(async () => {
      const log = mock.method(console, "log", () => {});
      await build("words.ts");
      await build("heap.ts").finally(() => log.mock.restore());
      host = express()
        .use(express.static(root, { index: false }))
        .use((request, response) => (missed.push(request.path), response.sendStatus(404)))
        .listen(0, "127.0.0.1");
      await once(host, "listening");
      url = `http://127.0.0.1:${(host.address() as AddressInfo).port}/some/path/index.html`;
    });
    after(() => void host?.close());
    afterEach(() => assert.deepEqual(missed.splice(0), []));

    it("plays a bot in a worker, under any path, and goes on after a reload", async () => {
      const page = await site.newPage();
      await page.goto(url);
      await press(page, "Start");
      await press(page, "Take 2");
      await sees(page, "4 left");
      assert.equal(await page.title(), "Heap <1>");
      await page.reload();
      await sees(page, "4 left");
      await page.locator(".brand").click();
      await press(page, "Continue");
      await press(page, "Take 1");
      await sees(page, "2 left");
      await press(page, "Take 2");
      await sees(page, "You win");
    });

    it("plays in a frame that is denied its storage", async () => {
      const page = await site.newPage();
      await page.addInitScript(`Object.defineProperty(window, "localStorage", {
        get() { throw new DOMException("denied", "SecurityError"); } })`);
      writeFiles(
        {
          "portal.html": `<link rel="icon" href="data:,"><iframe width="800" height="500" src="${url}"></iframe>`,
        },
        root,
      );
      await page.goto(new URL("/portal.html", url).href);
      const frame = page.frameLocator("iframe");
      await press(frame, "Start");
      await press(frame, "Take 1");
      await frame.getByText("5 left").waitFor();
    });

    it("is refused for private rules, and a folder that holds anything else", async () => {
      await assert.rejects(build("private.ts"), /private\. Say publicRules: true/);
      await assert.rejects(build("heap.ts", folder), /it holds \w+\.ts, which is no part/);
      assert.equal(readdirSync(folder).length, Object.keys(FILES).length);
    });
  });
});
