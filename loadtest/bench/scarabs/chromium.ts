// How often the ball is drawn inside a beetle, in real Chromium at 150 ms of round trip with ±20 ms
// of jitter each way. The player chases the ball among three bots.
// Usage: npm run build && npm run bench -- scarabs-chromium [SECONDS_OF_PLAY]
import { secondsAsked } from "../rows.ts";
import { slowSite } from "../slow-site.ts";
import type { Drawn } from "./probe.ts";

/** In the ball's radii: about five pixels here. Less than this looks like touching. */
const INSIDE = 0.25;
const MOST_PERCENT = 1;

const seconds = secondsAsked(120);
const { server, browser } = await slowSite(new URL("probe.ts", import.meta.url));

const depths: number[] = [];
let playedMs = 0;
while (playedMs < 1000 * seconds) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  await page.goto(`${server.url}/play/chase?level=hard`);
  await page.waitForFunction(() => "drawn" in globalThis);
  let last: Drawn | undefined;
  while (playedMs < 1000 * seconds && !(await page.locator("[data-phase=over]").count())) {
    await page.waitForTimeout(1000);
    for (const frame of await page.evaluate<Drawn[]>("drawn.splice(0)")) {
      // A longer gap is the pause after a goal.
      if (last && frame.atMs - last.atMs < 1000) playedMs += frame.atMs - last.atMs;
      depths.push((last = frame).depth);
    }
  }
  await page.close();
}

const percentOver = (least: number): number =>
  Number(((100 * depths.filter((depth) => depth > least).length) / depths.length).toFixed(2));
console.table({
  frames: depths.length,
  "frames a second": Math.round((1000 * depths.length) / playedMs),
  "% with the ball at a beetle": percentOver(-INSIDE),
  "% with it inside, by a quarter of its radius": percentOver(INSIDE),
  "% with its middle inside": percentOver(1),
});
const met = percentOver(INSIDE) < MOST_PERCENT;
console.log(`target: inside in under ${MOST_PERCENT}% of frames: ${met ? "met" : "missed"}`);
if (!met) process.exitCode = 1;
await browser.close();
await server.stop();
