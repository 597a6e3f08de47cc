import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { watch } from "chokidar";
import { FROM_SOURCES, PACKAGE_ROOT } from "../../server/package.ts";

/** An editor's save is several events. */
const SETTLE_MS = 80;
const FRAMEWORK = "rules match bots schema rooms store server tools client vite.config.ts".split(
  " ",
);

export interface Change {
  file: string;
  /** In a checkout: it is one of Roomwright's own. */
  ofFramework: boolean;
}

export interface Sources {
  /** The files that the builds read, and the folders that they search. After a fault, a new file beside one may be what was missing. */
  follow(inputs: string[], faulty: boolean): void;
  close(): Promise<unknown>;
}

export function watchSources(changed: (changes: Change[]) => void): Sources {
  let followed = new Set<string>();
  let isFaulty = false;
  const changes: Change[] = [];
  let settling: NodeJS.Timeout | undefined;

  function note(file: string, ofFramework: boolean): void {
    changes.push({ file, ofFramework });
    clearTimeout(settling);
    settling = setTimeout(() => changed(changes.splice(0)), SETTLE_MS);
  }

  const settings = { ignoreInitial: true, ignorePermissionErrors: true };
  // Folders, since a file that is watched by itself is lost when it is deleted.
  const folders = watch([], { ...settings, depth: 0 }).on("all", (event, file) => {
    const isSought = event !== "change" && followed.has(dirname(file));
    if (followed.has(file) || isSought || (isFaulty && event === "add")) note(file, false);
  });
  const own = FROM_SOURCES ? FRAMEWORK.map((name) => join(PACKAGE_ROOT, name)) : [];
  const framework = watch(own, settings).on("all", (_event, file) => note(file, true));
  const known = new Set<string>();

  return {
    follow(inputs, faulty) {
      // Installed packages change only all at once, and are thousands of files.
      const files = inputs.filter((file) => !/[\\/]node_modules[\\/]/.test(file));
      followed = new Set(faulty ? [...followed, ...files] : files);
      isFaulty = faulty;
      for (const folder of files.map((file) => (isFolder(file) ? file : dirname(file)))) {
        if (!known.has(folder)) folders.add(folder);
        known.add(folder);
      }
    },
    close() {
      clearTimeout(settling);
      return Promise.all([folders.close(), framework.close()]);
    },
  };
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}
