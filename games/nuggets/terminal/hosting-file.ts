import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal, z } from "roomwright";

const port = z.int().min(1).max(65_535);
const shape = z.object({
  format: z.literal(1),
  match: z.string(),
  port,
  udpPort: port,
  players: z.array(
    z.object({
      address: z.string(),
      port,
      id: z.string(),
      token: z.string(),
      spectating: z.boolean().default(false),
    }),
  ),
});

/** What a restart needs beside the match's journal, so that every client finds its way back. */
type Hosting = Omit<z.infer<typeof shape>, "format">;

const NAME = "nuggets.json";

export function readHosting(folder: string): Hosting | undefined {
  const path = join(folder, NAME);
  if (!existsSync(path)) return undefined;
  try {
    return shape.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new Refusal(`${path}: ${cause}\nDelete it to start a new match.`);
  }
}

/** Whole or not at all. Only its owner may read it, since it holds the players' tokens. */
export function writeHosting(folder: string, hosting: Hosting): void {
  const path = join(folder, NAME);
  writeFileSync(`${path}.new`, JSON.stringify({ format: 1, ...hosting }), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}
