import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { useBrowser } from "../../support/browser.ts";

/** The trick is turned and scaled, and its cards are larger. */
const PAGE = `<style>
  body { margin: 0 }
  [id] { position: absolute; display: flex; width: 200px; height: 100px }
  #hand { top: 300px } #deck { left: 300px } #bin { left: 300px; top: 300px }
  #trick { top: 100px; rotate: 180deg; scale: 0.8 }
  .card { width: 40px; height: 60px }
  #trick .card { width: 100px; height: 150px }
</style><main></main>`;

const asking = (more) => ({ question: { name: "play", canPass: false, ...more } });
const cards = (ids: string, more = {}) =>
  [...ids].map((id) => ({ id, choice: { answer: id, ...more } }));

describe("pieces", function () {
  this.timeout(120_000);
  const browser = useBrowser();
  let script: string;
  before(async () => {
    const input = fileURLToPath(new URL("pieces-page.ts", import.meta.url));
    const transform = { define: { "process.env.NODE_ENV": '"production"' } };
    const built = await build({ input, transform, write: false, output: { format: "iife" } });
    script = built.output[0].code;
  });

  async function open(kind?: string, options = {}) {
    const page = await browser.newPage({ viewport: { width: 520, height: 420 }, ...options });
    await page.setContent(PAGE);
    await page.addScriptTag({ content: script });
    const call = (name: string, ...parts): Promise<any> =>
      page.evaluate(`${name}(...${JSON.stringify(parts)})`);
    if (kind) await call("start", kind);
    const having = (mark: string) =>
      page.locator(mark).evaluateAll((all) => all.map((each) => each.dataset.piece).join());
    const at = (id: string) => page.locator(`[data-piece="${id}"]`);
    return { page, call, having, at, sent: () => call("sent.splice", 0) };
  }

  for (const kind of ["dom", "react"]) {
    describe(`drawn with ${kind}`, () => {
      it("glide between containers, through another drawing, and say when they have landed", async () => {
        const { page, call } = await open(kind);
        await call("draw", { hand: cards("ab"), trick: [] });
        const before = [await call("look", "a"), await call("look", "b")];
        const played = { hand: cards("b"), trick: cards("a") };
        await call("drawAndStop", played, 0);
        assert.deepEqual([await call("look", "a"), await call("look", "b")], before);

        await call("drawAndStop", played, 100);
        const midway = await call("look", "a");
        assert.ok(midway.at[1] < before[0].at[1] && midway.at[1] > 130, `${midway.at}`);
        await call("drawAndStop", played);
        assert.deepEqual([await call("look", "a"), await page.evaluate("landed")], [midway, false]);

        await call("resume");
        await page.waitForFunction("landed");
        assert.deepEqual(await call("look", "a"), { at: [140, 130], width: 80, down: false });
      });

      it("come from a pile, and flip where they are revealed", async () => {
        const { page, call } = await open(kind);
        const deck = [{ id: "top", faceDown: true }];
        await call("draw", { deck, hand: [] });
        await call("drawAndStop", { deck, hand: [{ id: "a", from: "top" }] }, 0);
        assert.deepEqual(await call("look", "a"), await call("look", "top"));
        await call("resume");
        await page.waitForFunction("landed");
        assert.deepEqual(await call("look", "a"), { at: [20, 330], width: 40, down: false });

        await call("drawAndStop", { deck: [{ id: "top" }], hand: [] }, 120);
        assert.deepEqual(await call("look", "top"), { at: [320, 30], width: 10, down: true });
        await call("resume");
        await page.waitForFunction("landed");
        assert.deepEqual(await call("look", "top"), { at: [320, 30], width: 40, down: false });
      });

      it("show when they are legal, and answer to a tap, a drag or a key", async () => {
        const { page, call, having, at, sent } = await open(kind, { hasTouch: true });
        const table = { hand: cards("abc", { target: "trick" }), trick: [], bin: [] };
        await call("draw", table);
        assert.equal(await having("[data-legal]"), "");
        await call("change", asking({ choices: ["a", "c"] }));
        assert.equal(await having("[data-legal]"), "a,c");
        await at("b").tap({ force: true });
        await at("c").tap();
        assert.deepEqual(await sent(), [{ answer: "c" }]);

        await at("a").hover();
        await page.mouse.down();
        await call("draw", table);
        await page.mouse.up();
        assert.deepEqual(await sent(), [{ answer: "a" }]);

        await page.mouse.down();
        await page.mouse.move(350, 350);
        assert.equal(await having("[data-target]"), "trick");
        await call("draw", table);
        assert.deepEqual((await call("look", "a")).at, [350, 350]);
        await page.mouse.up();
        await call("draw", table);
        assert.deepEqual([await sent(), (await call("look", "a")).at], [[], [20, 330]]);

        await call("change", { refusal: "Not that one." });
        await at("a").dragTo(at("trick"));
        assert.deepEqual(await sent(), [{ answer: "a" }]);
        assert.deepEqual(await page.evaluate("refusals"), ["Not that one."]);

        await at("a").focus();
        await page.keyboard.press("ArrowRight");
        await call("draw", { ...table, hand: table.hand.toReversed() });
        await page.keyboard.press("Enter");
        assert.deepEqual(await sent(), [{ answer: "c" }]);
      });
    });
  }

  it("confirm a pick of several by themselves, and keep it only as long as its question", async () => {
    const { call, having, at, sent } = await open("dom");
    await call("draw", { hand: cards("abc") });
    const asked = asking({ choices: ["a", "b", "c"], count: 2 });
    await call("change", asked);
    await at("a").click();
    await call("change", { link: "reconnecting", question: null });
    await call("change", { link: "online", ...asked });
    assert.equal(await having("[aria-pressed=true]"), "a");
    await call("change", { wait: 2 });
    assert.equal(await having("[aria-pressed=true]"), "");
    for (const id of "bbca") await at(id).click();
    assert.deepEqual(await sent(), [{ answer: ["c", "a"] }]);
  });

  it("pick equal cards apart, and confirm fewer than the most by a button", async () => {
    const { page, call, having, at, sent } = await open("dom");
    const owl = { choice: { answer: "owl", action: "trash" } };
    await call("draw", { hand: [owl, owl], bin: [{ id: "done", choice: { confirm: true } }] });
    await call("change", asking({ choices: ["owl", "owl", "jay"], count: [1, 3] }));
    assert.equal(await having("[data-legal]"), "");
    await call("change", asking({ name: "trash", choices: ["owl", "owl", "jay"], count: [1, 3] }));
    for (const card of await page.locator("#hand .card").all()) await card.click();
    await at("done").click();
    assert.deepEqual(await sent(), [{ answer: ["owl", "owl"] }]);
  });

  it("confirm the pick that is begun, among a turn's actions", async () => {
    const { call, at, sent } = await open("dom");
    const hand = [{ id: "owl", choice: { answer: "owl", action: "sell" } }];
    await call("draw", { hand, bin: [{ id: "done", choice: { confirm: true } }] });
    const actions = ["burn", "sell"].map((name) => ({
      name,
      choices: ["owl", "jay"],
      count: [0, 2],
    }));
    await call("change", { actions });
    for (const id of ["owl", "done"]) await at(id).click();
    assert.deepEqual(await sent(), [{ action: "sell", answer: ["owl"] }]);
  });

  it("are lifted where they have several places to go", async () => {
    const { page, call, having, at, sent } = await open("dom");
    const choice = ["deck", "trick", "bin"].map((target) => ({ move: { to: target }, target }));
    await call("draw", { hand: [{ id: "a", choice }], deck: [], trick: [], bin: [] });
    await call("change", { legal: [{ to: "deck" }, { to: "bin" }] });
    await at("a").click();
    assert.equal(await having("[data-target]"), "deck,bin");
    await at("deck").click();
    for (const key of ["Enter", "Escape", "Enter", "ArrowDown", " "]) {
      if (key === "Enter") await at("a").focus();
      await page.keyboard.press(key);
    }
    assert.deepEqual(await sent(), [{ to: "deck" }, { to: "bin" }]);
    assert.equal(await having("[data-target]"), "");
  });

  it("glide within a scaled SVG picture", async () => {
    const { before, start } = await (await open()).call("moveShape");
    assert.deepEqual(start, before);
  });

  it("stand still for whoever asks for less motion, and refuse an id that is used twice", async () => {
    const { page, call } = await open("dom", { reducedMotion: "reduce" });
    await call("draw", { hand: cards("a"), bin: [] });
    await call("drawAndStop", { hand: [], bin: cards("a") }, 0);
    assert.deepEqual(
      [(await call("look", "a")).at, await page.evaluate("landed")],
      [[320, 330], true],
    );
    const twice = `try { draw({ hand: [{ id: 1 }, { id: 1 }] }) } catch (error) {
      document.querySelector("main").replaceChildren(), error.message }`;
    assert.match(await page.evaluate(twice), /Two pieces have the id 1/);
  });
});
