// Scenes are the positions that `game.scenes.ts` exports for `game.ts`, each as a `localMatch`.
import { existsSync } from "node:fs";
import { extname } from "node:path";
import type { Header, Step } from "../../rules/journal.ts";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import type { Offering } from "../../server/loader/catalog.ts";
import { compile } from "../../server/loader/compile.ts";
import { productOf, shownPath } from "../../server/loader/game-file.ts";
import { siblingModule } from "../../server/package.ts";
import { poolOf } from "../pool.ts";

const PATIENCE_MS = 60_000;

/** A position as the steps that lead to it. */
export interface Scene {
  name: string;
  header: Header;
  steps: Step[];
}

/** `fault` goes on from "The scene NAME ". */
export type Staged = Scene | { name: string; fault: string };

/** By file, what its last build gave. */
const staged = new Map<string, { build: string; scenes: Promise<Staged[]> }>();

/** Where a game's scenes are or would be. Undefined for a game that was built elsewhere. */
export function scenesFileOf({ build }: Offering): string | undefined {
  const file = build?.file;
  return file && `${file.slice(0, -extname(file).length)}.scenes${extname(file)}`;
}

/** Throws a `Refusal` if the file does not compile or load. */
export async function scenesOf(offering: Offering): Promise<Staged[]> {
  const file = scenesFileOf(offering);
  if (file === undefined || !existsSync(file)) return [];
  const part = productOf(file, (await compile("scenes", [file]))[0]);
  if (staged.get(file)?.build !== part.id) {
    // A thread, since a scene may never end.
    const pool = poolOf(siblingModule("./thread", import.meta.url), 1);
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const scenes = (pool.run(part, { signal }) as Promise<Staged[]>)
      .catch((error: unknown) => {
        const late = `its scenes take more than ${PATIENCE_MS / 1000} s.`;
        throw new Refusal(`${shownPath(file)}: ${signal.aborted ? late : messageOf(error)}`);
      })
      .finally(() => pool.destroy());
    staged.set(file, { build: part.id, scenes });
  }
  const all = await staged.get(file)!.scenes;
  return all.filter((scene) => "fault" in scene || scene.header.game === offering.game.name);
}
