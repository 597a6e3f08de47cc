import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const folders: string[] = [];
process.on("exit", () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder, which is deleted when the process ends. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "roomwright-"));
  folders.push(folder);
  return folder;
}
