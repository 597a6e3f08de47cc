import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { rename } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, type Browser, type BrowserContextOptions } from "playwright-core";
import { compile } from "../../server/loader/compile.ts";
import { BUILT_IN_GAMES, pathsOf } from "../../server/loader/game-file.ts";
import { findProgram, needs } from "./programs.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const digest = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 12);

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Builds the site unless its sources are unchanged, and returns its folder, for `site` or `--site`. */
export async function buildSite() {
  // `npm test` has just built it.
  if (process.env.npm_lifecycle_event === "test") return join(ROOT, "dist/site");
  // Ahead, so that no test waits for it in its own time.
  const [folder] = await Promise.all([buildPages(), compile("game", pathsOf(BUILT_IN_GAMES))]);
  return folder;
}

async function buildPages() {
  const stamps = [
    "client",
    "match",
    "bots",
    "rules",
    "rooms",
    "schema",
    "vite.config.ts",
    "package-lock.json",
  ]
    .map((name) => join(ROOT, name))
    .flatMap((path) =>
      statSync(path).isDirectory()
        ? readdirSync(path, { recursive: true }).map((file) => join(path, String(file)))
        : path,
    )
    .map((path) => `${path} ${statSync(path).mtimeMs}`);
  const cache = join(tmpdir(), `roomwright-site-${digest(ROOT)}`);
  const name = digest(stamps.join());
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;
  // Test files run side by side, so two may build at once. The first to finish is kept.
  const outDir = `${folder}.${process.pid}`;
  const { build } = await import("vite");
  await build({ configFile: join(ROOT, "vite.config.ts"), logLevel: "error", build: { outDir } });
  await rename(outDir, folder).catch(() => rmSync(outDir, { recursive: true }));
  for (const old of readdirSync(cache).filter((each) => !each.startsWith(name))) {
    rmSync(join(cache, old), { recursive: true, force: true });
  }
  return folder;
}

/** Chromium without its own windows, which cost more than most of the pages that are tested. */
const SHELL = "chromium-headless-shell";

/** Only WebGL goes through the emulated graphics card. Pages are painted far faster without it. */
const SOFTWARE = ["--enable-unsafe-swiftshader", "--disable-gpu-compositing"];

export function launchChromium(args: string[] = []) {
  return chromium.launch({
    executablePath: findProgram(SHELL),
    args: [...SOFTWARE, "--disable-quic", ...args],
  });
}

/** One browser serves every file that this process runs, and Playwright ends it with the process. */
let shared: Promise<Browser> | undefined;

/**
 * Call it in a `describe`. Each page is another person, with storage of their own. Pages close
 * after each test, which fails if one of them threw.
 */
export function useBrowser(args: string[] = []) {
  let browser: Browser;
  const errors: string[] = [];
  needs(SHELL);
  before(async () => {
    browser = await (args.length > 0 ? launchChromium(args) : (shared ??= launchChromium()));
  });
  if (args.length > 0) after(() => browser?.close());
  afterEach(async () => {
    await Promise.all(browser?.contexts().map((context) => context.close()) ?? []);
    if (errors.length > 0) throw new Error(`a page threw: ${errors.splice(0).join("\n")}`);
  });
  return {
    async newPage(options: BrowserContextOptions = DESKTOP) {
      // Without a graphics card, every pixel of a canvas costs.
      const context = await browser.newContext({ deviceScaleFactor: 0.5, ...options });
      const page = await context.newPage();
      page.setDefaultTimeout(45_000);
      page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
      return page;
    },
  };
}
