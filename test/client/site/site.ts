import assert from "node:assert/strict";
import type { BrowserContextOptions, Page } from "playwright-core";
import type { Driver } from "../../../match/driver.ts";
import type { SiteSettings } from "../../../server/http/site-settings.ts";
import type { ServerSettings } from "../../../server/server.ts";
import { buildSite, useBrowser } from "../../support/browser.ts";
import { roomOf, take } from "../../support/rooms.ts";
import { sdkGuest, type SdkGuest } from "../../support/sdk.ts";
import { testServer, type TestServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";

/** Small, since without a graphics card every pixel costs. */
const WINDOW = { viewport: { width: 860, height: 560 }, reducedMotion: "reduce" } as const;

const NO_WEBGL = `{
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, settings) {
    return kind.includes("webgl") ? null : getContext.call(this, kind, settings);
  };
}`;

/** Once only, so that the page may sign out. Playwright's `storageState` opens a page for this. */
const signIn = (origin: string, { id, name, token }: SdkGuest) => `
  if (self === top && origin === ${JSON.stringify(origin)} && !localStorage.getItem("signed in")) {
    localStorage.setItem("signed in", "once");
    localStorage.setItem("roomwright.identity", JSON.stringify(${JSON.stringify({ id, name, token })}));
  }`;

interface Browsing {
  /** Drawing in software is most of what these tests cost, so by default WebGL draws nothing. */
  webgl?: "blank" | "drawn" | "absent";
  /** With any, the file needs a browser of its own. */
  flags?: string[];
}

/** Call it in a `describe`. A test fails if a page broke the site's content security policy. */
export function useSite(settings: Partial<ServerSettings> = {}, browsing: Browsing = {}) {
  const browser = useBrowser(browsing.flags);
  const violations: string[] = [];
  const site = {
    server: undefined as unknown as TestServer,
    guest: (name: string) => sdkGuest(site.server.url, name),
    /** A new person's browser, or with `guest` that player's. */
    async newPage(
      guest?: SdkGuest,
      { webgl = browsing.webgl ?? "blank", ...options }: BrowserContextOptions & Browsing = {},
    ) {
      const { url } = site.server;
      const page = await browser.newPage({ ...WINDOW, baseURL: url, ...options });
      if (guest) await page.context().addInitScript(signIn(url, guest));
      if (webgl !== "drawn") await page.addInitScript(webgl === "blank" ? NO_PICTURES : NO_WEBGL);
      page.on("console", (message) => {
        if (/Content Security Policy/i.test(message.text())) violations.push(message.text());
      });
      return page;
    },
    violations,
  };
  before(async () => {
    const pages = { ...(settings.site as SiteSettings | undefined), folder: await buildSite() };
    site.server = await testServer({ ...settings, site: pages });
  });
  afterEach(() => assert.deepEqual(violations.splice(0), []));
  after(() => site.server?.stop());
  return site;
}

/** A cube match after so many moves. The seventh wins it for the first guest. */
export async function cubeMatch(guests: SdkGuest[], moves: number, settings = {}) {
  const first = await guests[0].create("tictactoe", settings);
  const rooms = [first, await guests[1].joinById(first.roomId)];
  await until(() => first.state.phase === "playing");
  for (let turn = 0; turn < moves; turn++) {
    await rooms[turn % 2].request("move", { move: { x: turn >> 1, y: turn % 2, z: 0 } });
  }
  return { id: first.roomId, rooms };
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const sees = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
export const drawn = (page: Page) => page.waitForSelector(".game-view[data-mounted]");

/** A script for pages whose WebGL pictures nobody looks at, which cost much without a graphics card. */
export const NO_PICTURES = `{
  for (const name of ["clear", "drawArrays", "drawElements", "drawElementsInstanced", "blitFramebuffer"]) {
    WebGL2RenderingContext.prototype[name] = () => {};
  }
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, settings) {
    return getContext.call(this, kind, { ...settings, antialias: false });
  };
  const request = requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), 30);
  window.cancelAnimationFrame = (id) => clearTimeout(id);
}`;

export const TOAST_MS = 5000;

/** A script for a page on which what shows for `ms` must stay until the test has looked. */
export const lingering = (ms: number) => `{
  const set = setTimeout;
  window.setTimeout = (run, ms, ...rest) => set(run, ms === ${ms} ? 1e6 : ms, ...rest);
}`;

/** Empties an arena of its bots for good. They would swallow a blob that stands still. */
export async function withoutBots(driver: Driver) {
  const { match } = driver;
  match.game = { ...match.game, bots: 0 };
  const bots = match.machine.state.seats.flatMap(({ bot, out }, seat) => (bot && !out ? seat : []));
  await Promise.all(bots.map((seat) => take(driver, { type: "leave", seat, reason: "resigned" })));
}

/** The snapshot keeps the change if the guard undoes a batch, and so rebuilds the world. */
export function changeWorld({ match: { machine } }: Driver, change: (world: any) => void) {
  change(machine.state.world);
  machine.snapshot();
}

/** Lays a heavy blob over another. */
export function swallow(driver: Driver, hunter: number, prey: number) {
  changeWorld(driver, ({ blobs }) => {
    Object.assign(blobs[hunter], { x: blobs[prey].x, y: blobs[prey].y, mass: 900 });
  });
}

export function beforeEachTick(driver: Driver, change: (world: any) => void) {
  const { venue } = roomOf(driver.match.record.id);
  const gather = venue.gather.bind(venue);
  venue.gather = (ahead) => {
    changeWorld(driver, change);
    return gather(ahead);
  };
}

/** The game for a slow machine: no decision runs out of time, and nobody is skipped. */
export function patient(game) {
  function next(world, match) {
    const wait = game.rules.next(world, match);
    return wait.wait?.length > 0 && wait.ms ? { ...wait, ms: 600_000 } : wait;
  }
  return { ...game, skipAfterMs: undefined, rules: { ...game.rules, next } };
}
