// Keeps private rules out of the browser part. Nothing there imports the game file, but a view may
// import a constant from it. The bundler then drops whatever is unused, and this checks that it could.
import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { RolldownMagicString } from "rolldown";
import type { ESTree } from "rolldown/utils";
import type { Plugin, Rolldown } from "vite";
import { DEFAULT, exposureIn } from "./exposure.ts";
import { isAuthors } from "./imports.ts";
import { repeatDraws, wrap } from "./rewrite.ts";
import { settleModules, type Settled } from "./settle.ts";
import { bare, boundBy, isType, lineOf, mentionsMaker, parse } from "./syntax.ts";
import { mentionsIn, SCRIPT_FILE, statementsOf, takenFrom, walk, type Node } from "./syntax.ts";
import type { RulesGraph } from "./server-part.ts";

const PURE = "/* @__PURE__ */ (() => ";

/** Marks each constant as one that may go if it is unused, unless making it fills another. */
function loosen(path: string, source: string, program: ESTree.Program, staying: string[]): string {
  const text = new RolldownMagicString(source);
  const statements = statementsOf(program);

  repeatDraws(path, statements, text);

  function loosenValue(value: Node, pattern?: Node): void {
    if (bare(value).type.includes("Function")) return;
    if ((pattern ? boundBy(pattern) : [DEFAULT]).some((name) => staying.includes(name))) return;
    if (!pattern || pattern.type === "Identifier") wrap(text, value, `${PURE}(`, "))()");
    else {
      // The bundler keeps every destructuring, since it may run a getter or an iterator.
      const [whole, names] = [`$unpacked${pattern.start}`, boundBy(pattern)];
      const parts = names.map((name) => `, ${name} = ${PURE}${whole}.${name})()`);
      text.prependRight(pattern.start, `${whole} = ${PURE}{ const `);
      text.appendLeft(value.end, `; return { ${names.join()} }; })()${parts.join("")}`);
    }
  }

  for (const node of statements) {
    if (node.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations) if (init) loosenValue(init, id);
    } else if (
      node.type === "ExportDefaultDeclaration" &&
      node.declaration.type.endsWith("Expression")
    ) {
      loosenValue(node.declaration);
    }
  }
  return text.toString();
}

/** Whether an imported name stands in types, as in `typeof QUESTIONS`, and nowhere else. */
function isOnlyType(local: ESTree.BindingIdentifier, program: ESTree.Program): boolean {
  const places: boolean[] = [];
  walk(program, (node, above) => {
    if ("name" in node && node.name === local.name && node.start !== local.start)
      places.push(above.some(isType));
  });
  return places.length > 0 && places.every(Boolean);
}

/** The names that a view asks for with this import. */
function askedBy(node: Node, above: Node[], program: ESTree.Program): string[] {
  if (node.type === "ImportExpression") return takenFrom(above);
  const specifiers = "specifiers" in node ? node.specifiers : [];
  return specifiers.flatMap((each) => {
    if (each.type === "ImportDefaultSpecifier") return DEFAULT;
    if (each.type === "ImportNamespaceSpecifier") {
      return mentionsIn(program)
        .filter((mention) => mention.name === each.local.name && mention.node !== each.local)
        .flatMap((mention) => takenFrom(mention.above));
    }
    if ("importKind" in each && each.importKind === "type") return [];
    if (each.type === "ImportSpecifier" && isOnlyType(each.local, program)) return [];
    const named = "imported" in each ? each.imported : each.local;
    return "name" in named ? named.name : named.value;
  });
}

export function privacyPlugin(file: string, graph: RulesGraph): Plugin {
  const shown = (id: string): string => relative(dirname(file), id);
  /** The modules that make rules. */
  const makers = new Set<string>();
  /** What the view's own modules import from the author's others. */
  const imports: { from: string; place: string; names: string[] }[] = [];
  /** Those of them that hand on all of another. */
  const barrels = new Set<string>();
  let settling: Promise<Map<string, Settled>> | undefined;

  async function noteImports(
    context: Rolldown.PluginContext,
    id: string,
    source: string,
    program: ESTree.Program,
  ): Promise<void> {
    const nodes: [Node, Node[]][] = [];
    walk(program, (node, above) => void ("source" in node && nodes.push([node, [...above]])));
    for (const [node, above] of nodes) {
      if (!("source" in node) || node.source?.type !== "Literal") continue;
      if (node.type === "ExportAllDeclaration") barrels.add(id);
      if ("importKind" in node && node.importKind === "type") continue;
      if (node.type === "TSImportType" || ("exportKind" in node && node.exportKind === "type"))
        continue;
      const from = (await context.resolve(String(node.source.value), id))?.id ?? "";
      const place = `${shown(id)}:${lineOf(source, node)}: ${source.slice(node.start, node.end)}`;
      if (isAuthors(from)) imports.push({ from, place, names: askedBy(node, above, program) });
    }
  }

  /** What may be copied depends on all that the view asks for, so its modules are read first. */
  async function settleForView(context: Rolldown.PluginContext): Promise<Map<string, Settled>> {
    const isViews = (id: string): boolean =>
      !graph.modules.has(id) && isAuthors(id) && existsSync(id);
    const ids = new Set(
      [...context.getModuleIds()].filter(
        (id) => context.getModuleInfo(id)?.isEntry && !graph.modules.has(id),
      ),
    );
    for (const id of ids) {
      const info = await context.load({ id, resolveDependencies: true });
      for (const next of [...info.importedIds, ...info.dynamicallyImportedIds].filter(isViews))
        ids.add(next);
    }
    const asked = imports
      .filter(({ from }) => graph.modules.has(from) || barrels.has(from))
      .flatMap(({ from, names }) => names.map((name) => ({ id: from, name })));
    return settleModules(file, asked);
  }

  /** The modules that `from` leads to. Those that make rules count only if `throughRules`. */
  function reached(
    context: Rolldown.PluginContext,
    from: string[],
    throughRules: boolean,
  ): Set<string> {
    const isOpen = (id: string): boolean => throughRules || !makers.has(id);
    const found = new Set(from.filter(isOpen));
    for (const id of found) {
      for (const next of context.getModuleInfo(id)?.importedIds.filter(isOpen) ?? [])
        found.add(next);
    }
    return found;
  }

  function checkPublished(path: string): void {
    if (!graph.modules.has(path)) return;
    throw new Error(
      `The rules are private, but the view would publish ${shown(path)} as a file. If a pattern such as new URL(\`./\${name}\`, import.meta.url) finds it, give the pictures a folder of their own.`,
    );
  }

  return {
    name: "roomwright:privacy",
    enforce: "pre",
    // As with `?raw` and `?url`.
    load: (id) => void (id.includes("?") && checkPublished(id.replace(/\?.*/, ""))),
    generateBundle(_options, bundle) {
      for (const part of Object.values(bundle)) {
        if (part.type !== "asset") continue;
        for (const name of part.originalFileNames) checkPublished(resolve(dirname(file), name));
      }
    },
    async transform(source, id) {
      const program = SCRIPT_FILE.test(id) && isAuthors(id) && parse(id, source);
      if (!graph.modules.has(id)) {
        if (program) await noteImports(this, id, source, program);
        return null;
      }
      // A module is there for what it exports, unless somebody imports it for nothing else.
      const isPart = isAuthors(id) || graph.imported.has(id);
      const effects = isPart && !graph.run.has(id) ? { moduleSideEffects: false } : {};
      if (!program) return effects;
      if (mentionsMaker(program)) makers.add(id);
      const modules = await (settling ??= settleForView(this));
      const { source: settled = source, bindings = [] } = modules.get(id) ?? {};
      const staying = bindings.filter(({ stays }) => stays).map(({ name }) => name);
      const code = loosen(shown(id), settled, parse(id, settled)!, staying);
      // No browser gets a source map of private rules.
      return { code, map: { mappings: "" }, ...effects };
    },
    async renderChunk(_code, chunk) {
      const modules = (await settling) ?? new Map<string, Settled>();
      const direct = imports.filter(({ from }) => graph.modules.has(from));
      const wanted = reached(
        this,
        direct.map(({ from }) => from),
        false,
      );
      for (const [id, { code, renderedLength }] of Object.entries(chunk.modules)) {
        const settled = modules.get(id);
        if (!settled || renderedLength === 0) continue;
        const kept = parse("kept.js", code ?? "");
        const exposure = kept && exposureIn(kept, settled.bindings, settled.open, wanted.has(id));
        let cause: string;
        if (!kept || mentionsMaker(kept)) cause = `that needs the rules of ${shown(id)}`;
        else if (exposure?.table === "") {
          cause = `${shown(id)}:${exposure.by.line} would run with it, and may hold a secret`;
        } else if (exposure) {
          const { by } = exposure;
          const table = exposure.table.replace(/.+\$$/, (path) =>
            path.slice(0, -1).replaceAll("$", "."),
          );
          const who = by.name === exposure.table ? "" : `${by.name || "a statement"} at `;
          cause = `${who}${shown(id)}:${by.line} would bring all of ${table} along`.replaceAll(
            DEFAULT,
            "the default export",
          );
        } else continue;
        const leading = direct.filter(({ from }) => reached(this, [from], true).has(id));
        throw new Error(
          [
            ...leading.map(({ place }) => place),
            `The rules are private, but ${cause}. If a table is no secret, import it in the view too. Otherwise give what the view needs a constant or a file of its own. Write "import type" for a type, or say publicRules: true to send everything.`,
          ].join("\n"),
        );
      }
    },
  };
}
