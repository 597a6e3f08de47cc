import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseSync, Visitor } from "rolldown/utils";

/** The files that one imports by a relative path: for values or types, at once or later. */
function importsOf(file: string) {
  const sources: unknown[] = [];
  const note = ({ source }: any) => void sources.push(source?.value);
  new Visitor({
    ImportDeclaration: note,
    ExportNamedDeclaration: note,
    ExportAllDeclaration: note,
    ImportExpression: note,
    TSImportType: note,
  }).visit(parseSync(file, readFileSync(file, "utf8")).program);
  return [...new Set(sources)]
    .filter((source) => /^\..*\.tsx?$/.test(String(source)))
    .map((source) => join(dirname(file), String(source)));
}

/** Each begins and ends with the same file. oxlint's `no-cycle` does not follow `import()`. */
export function circlesAmong(files: string[]) {
  const circles: string[][] = [];
  const seen = new Set<string>();
  function visit(file: string, path: string[]) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file]);
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of importsOf(file)) if (files.includes(next)) visit(next, [...path, file]);
  }
  for (const file of files) visit(file, []);
  return circles;
}
