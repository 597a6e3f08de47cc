import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { transformWithOxc } from "vite";
import { useBrowser } from "../../support/browser.ts";

/** Safari's rule, on Chromium's audio: a context runs only if it is resumed within a gesture. */
const LIKE_SAFARI = `
  window.contexts = [];
  window.AudioContext = class extends AudioContext {
    shown = "suspended";
    constructor() { super(); contexts.push(this); }
    get state() { return this.shown; }
    async resume() { if (window.event?.isTrusted) this.shown = "running"; }
  };`;

describe("sound, in a browser that starts audio only within a gesture", () => {
  const browser = useBrowser();

  async function pageWithSound() {
    const source = readFileSync(new URL("../../../client/view/sound.ts", import.meta.url), "utf8");
    const { code } = await transformWithOxc(source, "sound.ts");
    const page = await browser.newPage();
    await page.evaluate(LIKE_SAFARI);
    // The site's copy of the module, and that of an outside game's bundle.
    for (const copy of ["site", "game"]) {
      const content = `${code}\nwindow.${copy} = { setMuted, playSound };`;
      await page.addScriptTag({ type: "module", content });
      await page.waitForFunction(`window.${copy}`);
    }
    return { page, states: () => page.evaluate("contexts.map((context) => context.state)") };
  }

  it("is heard later by every game, and comes back after an interruption", async () => {
    const { page, states } = await pageWithSound();
    await page.evaluate("site.setMuted(false)");
    await page.mouse.click(10, 10);
    await page.evaluate("game.playSound({ pitch: 440, ms: 10 })");
    assert.deepEqual(await states(), ["running"]);

    await page.evaluate("contexts[0].shown = 'interrupted'");
    await page.keyboard.press("a");
    assert.deepEqual(await states(), ["running"]);
  });

  it("takes no audio device on a muted page", async () => {
    const { page, states } = await pageWithSound();
    await page.evaluate("site.setMuted(true)");
    await page.mouse.click(10, 10);
    assert.deepEqual(await states(), []);
  });
});
