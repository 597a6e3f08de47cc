import { statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { Refusal } from "../../rules/text/refusal.ts";

/** What makes the site an author's own. */
export interface SiteSettings {
  /** In the masthead, on the front page and in each tab's title. */
  name?: string;
  /** An SVG, PNG, WebP or JPEG file, for the masthead and the tab. */
  logo?: string | URL;
  /** A CSS file, which comes after the site's own styles. */
  style?: string | URL;
  /** The name of the game whose page is the front page. */
  frontGame?: string;
  /** The origins whose pages may show the site in a frame, such as "https://*.example.com". */
  allowFrame?: string[];
  /** Another build of the site. */
  folder?: string;
}

/** Where `npm run build` puts the site, seen from the sources or from the build. */
const BUILT_SITE = fileURLToPath(
  new URL(import.meta.url.endsWith(".ts") ? "../../dist/site" : "../../site", import.meta.url),
);

const MAX_NAME_LENGTH = 60;
/** It goes into a header, so it must hold nothing else. */
const ORIGIN = /^https?:\/\/(\*\.)?[a-z\d-]+(\.[a-z\d-]+)*(:\d+)?\/?$/i;

function file(...extensions: string[]): z.ZodType<string> {
  return z
    .union([z.string(), z.instanceof(URL).transform((url) => fileURLToPath(url))], "give a path")
    .transform((path) => resolve(path))
    .refine((path) => extensions.includes(extname(path).toLowerCase()), {
      error: `give a file whose name ends in ${extensions.join(" or ")}`,
    })
    .refine((path) => statSync(path, { throwIfNoEntry: false })?.isFile(), {
      error: ({ input }) => `there is no file ${String(input)}`,
    });
}

const shape = z.strictObject({
  name: z.string().trim().min(1).max(MAX_NAME_LENGTH).optional(),
  logo: file(".svg", ".png", ".webp", ".jpg", ".jpeg").optional(),
  style: file(".css").optional(),
  frontGame: z.string().optional(),
  allowFrame: z
    .array(
      z
        .string()
        .trim()
        .regex(ORIGIN, {
          error: ({ input }) => `"${input}" is no origin such as https://example.com`,
        }),
    )
    .default([]),
  folder: z.string().default(BUILT_SITE),
});

/** Checked settings, with absolute paths. */
export type Site = z.output<typeof shape>;

/** Undefined for no site. A string is the `folder`. Throws a `Refusal`. */
export function siteOf(given: SiteSettings | string | false = {}): Site | undefined {
  if (given === false) return undefined;
  const { data, error } = shape.safeParse(typeof given === "string" ? { folder: given } : given);
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new Refusal(`${["site", ...path.slice(0, 1)].join(".")}: ${message}`);
}

export function checkFrontGame({ frontGame }: Site, games: string[]): void {
  if (frontGame === undefined || games.includes(frontGame)) return;
  throw new Refusal(
    `site.frontGame: there is no game "${frontGame}". Name one of ${games.join(", ")}.`,
  );
}
