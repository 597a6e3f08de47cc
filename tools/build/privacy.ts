// Keeps private rules out of the browser part. Nothing there imports the game file, but a view may
// import a constant from it. The bundler then drops whatever is unused, and this checks that it could.
import { dirname, relative, resolve } from "node:path";
import { RolldownMagicString } from "rolldown";
import type { ESTree } from "rolldown/utils";
import type { Plugin, Rolldown } from "vite";
import { isAuthors } from "./imports.ts";
import { repeatDraws, rewritten, wrap, type Rewritten } from "./rewrite.ts";
import { bare, boundBy, changedIn, namesIn, parse, SCRIPT_FILE, statementsOf } from "./syntax.ts";
import { walk, type Node } from "./syntax.ts";
import type { RulesGraph } from "./server-part.ts";

const MAKER = /^(defineGame|turnRules|flowRules|tickRules)(\$\d+)?$/;
const DECLARATION = /^(Import|Export|Function|Empty|TS)/;
const PURE = "/* @__PURE__ */ (() => ";

/** What one of the author's modules does as it loads. */
interface Loading {
  makesRules: boolean;
  /** The line of its first statement that cannot be dropped. */
  effectAt?: number;
}

function lineOf(source: string, node: Node): number {
  return source.slice(0, node.start).split("\n").length;
}

function mentionsMaker(node: Node): boolean {
  let found = false;
  walk(node, (each) => void (found ||= each.type === "Identifier" && MAKER.test(each.name)));
  return found;
}

/** A node, and each declaration of the module that it may come to use. */
function reachOf(node: Node, declared: Map<string, Node>): Node[] {
  const reached = new Set([node]);
  for (const each of reached) {
    for (const name of namesIn(each)) if (declared.has(name)) reached.add(declared.get(name)!);
  }
  return [...reached];
}

function declarationsOf(statements: Node[]): Map<string, Node> {
  return new Map(
    statements.flatMap((node): [string, Node][] => {
      if (node.type === "FunctionDeclaration" && node.id) return [[node.id.name, node]];
      if (node.type !== "VariableDeclaration") return [];
      return node.declarations.flatMap((each) =>
        boundBy(each.id).map((name): [string, Node] => [name, each]),
      );
    }),
  );
}

/** Marks each constant as one that may go if it is unused, unless making it fills another. */
function loosen(path: string, source: string, program: ESTree.Program): [Rewritten | null, Loading] {
  const text = new RolldownMagicString(source);
  const statements = statementsOf(program);
  const declared = declarationsOf(statements);
  const loading: Loading = { makesRules: mentionsMaker(program) };

  repeatDraws(path, statements, text);

  function canGo(value: Node): boolean {
    if (bare(value).type.includes("Function")) return true;
    if (/\bawait\b/.test(source.slice(value.start, value.end))) return false;
    const reached = reachOf(value, declared);
    const changes = reached.flatMap((node) => [...changedIn(node)]);
    return reached.some(mentionsMaker) || !changes.some((name) => declared.has(name!));
  }

  function loosenValue(value: Node, pattern?: Node): void {
    if (!canGo(value)) loading.effectAt ??= lineOf(source, value);
    else if (bare(value).type.includes("Function")) return;
    else if (!pattern || pattern.type === "Identifier") wrap(text, value, `${PURE}(`, "))()");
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
    } else if (
      node.type === "ClassDeclaration" ? runsStatics(node) : !DECLARATION.test(node.type)
    ) {
      loading.effectAt ??= lineOf(source, node);
    }
  }
  return [rewritten(text), loading];
}

function runsStatics({ body }: ESTree.Class): boolean {
  return body.body.some(
    (member) =>
      member.type === "StaticBlock" ||
      (member.type === "PropertyDefinition" && member.static && member.value?.type !== "Literal"),
  );
}

export function privacyPlugin(file: string, graph: RulesGraph): Plugin {
  const shown = (id: string): string => relative(dirname(file), id);
  const loadings = new Map<string, Loading>();
  /** What the view's own modules import from those of the rules. */
  const imports: { from: string; place: string }[] = [];

  async function noteImports(
    context: Rolldown.PluginContext,
    id: string,
    source: string,
    { body }: ESTree.Program,
  ): Promise<void> {
    for (const node of body) {
      if (!("source" in node) || !node.source) continue;
      if ((node.type === "ImportDeclaration" ? node.importKind : node.exportKind) === "type")
        continue;
      const from = (await context.resolve(node.source.value, id))?.id ?? "";
      const place = `${shown(id)}:${lineOf(source, node)}: ${source.slice(node.start, node.end)}`;
      if (graph.modules.has(from) && isAuthors(from)) imports.push({ from, place });
    }
  }

  /** The modules that `from` leads to. Those that make rules count only if `throughRules`. */
  function reached(
    context: Rolldown.PluginContext,
    from: string[],
    throughRules: boolean,
  ): Set<string> {
    const isOpen = (id: string): boolean => throughRules || !loadings.get(id)?.makesRules;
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
      const [loosened, loading] = loosen(shown(id), source, program);
      loadings.set(id, loading);
      return { ...loosened, ...effects };
    },
    renderChunk(_code, chunk) {
      const wanted = reached(
        this,
        imports.map(({ from }) => from),
        false,
      );
      for (const [id, { code, renderedLength }] of Object.entries(chunk.modules)) {
        const loading = loadings.get(id);
        if (!loading || renderedLength === 0) continue;
        const kept = parse("kept.js", code ?? "");
        let cause: string;
        if (!kept || mentionsMaker(kept)) cause = `that needs the rules of ${shown(id)}`;
        else if (loading.effectAt === undefined || wanted.has(id)) continue;
        else cause = `${shown(id)}:${loading.effectAt} would run with it, and may hold a secret`;
        const leading = imports.filter(({ from }) => reached(this, [from], true).has(id));
        throw new Error(
          [
            ...leading.map(({ place }) => place),
            `The rules are private, but ${cause}. Write "import type" for a type, move what the view needs to a file of its own, or say publicRules: true.`,
          ].join("\n"),
        );
      }
    },
  };
}
