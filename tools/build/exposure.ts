// The one rule of what a browser may get of private rules: what the view uses, and what tells no more
// than that. Any other declaration that is left to run as the page loads is an exposure.
import type { ESTree } from "rolldown/utils";
import { acts, bare, boundBy, canGo, declarationsOf, isFunction, lineOf } from "./syntax.ts";
import { isType, namesIn, parse, statementsOf, walk, type Node } from "./syntax.ts";
import { contentsOf, dataOf, functionsOf, isObject } from "./values.ts";

/** Stands for a module's default export among its variables. */
export const DEFAULT = "$default";

/** A name within a module. */
export interface Place {
  id: string;
  name: string;
}

/** A name that a settled module declares, imports or exports. A statement has the empty name. */
export interface Binding extends Place {
  line: number;
  /** No bundler may drop it. */
  stays: boolean;
  /** All that its code mentions, */
  needs: string[];
  /** and what its finished value still uses. */
  uses: Place[];
  /** The data that comes along with its code, */
  holds: unknown[];
  /** and the data that its finished value has. */
  shows: unknown[];
}

/** A module that has loaded. */
export interface Loaded {
  id: string;
  source: string;
  values: Map<string, unknown>;
  /** Where each of its imports leads. */
  targets: Map<string, string>;
}

/** The names that a statement declares. */
export function declaredBy(node: Node): string[] {
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(declaredBy);
  if (node.type === "ExportDefaultDeclaration") return declaredBy(node.declaration);
  const declares = /^(VariableDeclarator|(Function|Class|TSEnum|TSModule)Declaration)$/;
  return declares.test(node.type) ? boundBy((node as { id: Node | null }).id) : [];
}

/** The data that is written in code. A number that is only reckoned with is none. */
function literalsIn(root: Node): unknown[] {
  const found: unknown[] = [];
  walk(root, (node, above) => {
    if (above.some(isType)) return;
    if (node.type === "TemplateElement") found.push(node.value.cooked);
    if (node.type !== "Literal" || node.value === null || typeof node.value === "boolean") return;
    const isOperand = /^(Binary|Member|Assignment)Expression$/.test(above.at(-1)?.type ?? "");
    if ("regex" in node) found.push(node.regex.pattern);
    else if (typeof node.value !== "number" || !isOperand) found.push(node.value);
  });
  return found;
}

/** The code that is a part of the finished value, and does not only make it. */
function lastingOf(given: Node | null): Node[] {
  const node = given && bare(given);
  if (!node) return [];
  if (isFunction(node) || node.type === "Identifier") return [node];
  if (node.type === "ArrayExpression") return node.elements.flatMap(lastingOf);
  if (node.type === "ObjectExpression") return node.properties.flatMap(lastingOf);
  if (node.type === "SpreadElement") return lastingOf(node.argument);
  if (node.type === "Property" || node.type === "MethodDefinition") return lastingOf(node.value);
  if (node.type === "PropertyDefinition")
    return node.static || !node.value ? lastingOf(node.value) : [node.value];
  if (node.type !== "ClassDeclaration" && node.type !== "ClassExpression") return [];
  return [node.superClass, ...node.body.body].flatMap(lastingOf);
}

/** The code of those functions of a value that `script` made. Only this tells which a factory kept. */
function codeOf(value: unknown, script: string): Node[] {
  return [...functionsOf(value)]
    .filter((text) => script.includes(text))
    .flatMap((text) => (parse("f.js", `(${text})`) ?? parse("f.js", `({${text}})`))?.body ?? [])
    .flatMap((node) => lastingOf((node as ESTree.ExpressionStatement).expression));
}

/** The bundler sets apart two of a name with a number. */
function asWritten(name: string): string {
  return name.replace(/\$\d+$/, "");
}

/** `script` is the server part that gave the values. */
export function bindingsOf({ id, source, values, targets }: Loaded, script: string): Binding[] {
  const program = parse(id, source)!;
  const statements = statementsOf(program);
  const declared = declarationsOf(statements);
  const nameOf = (node: ESTree.ModuleExportName): string =>
    "name" in node && node.name !== "default" ? node.name : DEFAULT;

  function binding(name: string, node: Node, made: Node | null = null): Binding {
    const value = values.get(name);
    const lasting = [...lastingOf(made), ...codeOf(value, script)];
    const shows = [...dataOf(value), ...lasting.flatMap(literalsIn)];
    // What a package's objects hold, such as a shape of Zod's, is not the author's.
    const isPlain = !isObject(value) || /^(Object|Array|Map|Set)$/.test(value.constructor?.name);
    return {
      id,
      name,
      line: lineOf(source, node),
      stays:
        acts(node) ||
        (node.type === "VariableDeclarator" && !!node.init && !canGo(source, node.init, declared)),
      needs: [...namesIn(node)],
      uses: lasting.flatMap((each) =>
        [...namesIn(each)].map((used) => ({ id, name: asWritten(used) })),
      ),
      holds: [...literalsIn(node), ...(isPlain && typeof value !== "function" ? shows : [])],
      shows,
    };
  }

  function alias(name: string, node: Node, target: Place): Binding {
    const given = values.get(name);
    // An author's script answers for its own, but JSON and a package's data are known only here.
    const value = node.type === "ImportNamespaceSpecifier" ? { ...(given as object) } : given;
    const isData = ![...contentsOf(value)].some((part) => typeof part === "function");
    const data = isData ? dataOf(value) : [];
    const line = lineOf(source, node);
    return { id, name, line, stays: false, needs: [], uses: [target], holds: data, shows: data };
  }

  return statements.flatMap((node): Binding[] => {
    if ("specifiers" in node) {
      const from = node.source ? targets.get(node.source.value)! : id;
      return node.specifiers.map((each) => {
        if (each.type === "ExportSpecifier")
          return alias(nameOf(each.exported), each, { id: from, name: nameOf(each.local) });
        const named = each.type === "ImportSpecifier" ? nameOf(each.imported) : "*";
        const name = each.type === "ImportDefaultSpecifier" ? DEFAULT : named;
        return alias(each.local.name, each, { id: from, name });
      });
    }
    if (node.type === "VariableDeclaration") {
      return node.declarations.flatMap((each) =>
        boundBy(each.id).map((name) =>
          binding(name, each, each.id.type === "Identifier" ? each.init : null),
        ),
      );
    }
    if (node.type !== "ExportDefaultDeclaration")
      return (acts(node) ? [""] : declaredBy(node)).map((name) => binding(name, node, node));
    const [name] = declaredBy(node);
    const made = binding(name ?? DEFAULT, node, node.declaration);
    return name ? [made, alias(DEFAULT, node, { id, name })] : [made];
  });
}

/** The bindings that the view uses, and those that tell no more than these do. */
export function publicOf(all: Binding[], asked: Place[]): Set<Binding> {
  const byName = new Map(all.map(({ name }): [string, Binding[]] => [name, []]));
  for (const each of all) byName.get(each.name)!.push(each);
  function find({ id, name }: Place): Binding[] {
    const named = byName.get(name) ?? [];
    const own = named.filter((each) => each.id === id);
    // Otherwise it came by `export *`, or within a function that another module made.
    return own.length > 0 || name === DEFAULT ? own : named;
  }
  const used = new Set(asked.flatMap(find));
  for (const { uses } of used) for (const each of uses.flatMap(find)) used.add(each);
  const told = new Set(["", 0, ...[...used].flatMap(({ shows }) => shows)]);
  return new Set(
    all.filter((each) => used.has(each) || each.holds.every((part) => told.has(part))),
  );
}

/** The first of a module's bindings that is not `open`, and that its `kept` code has or needs. */
export function exposureIn(
  kept: ESTree.Program,
  bindings: Binding[],
  open: Set<Binding>,
): { by: Binding; table: string } | undefined {
  const names = kept.body.flatMap(declaredBy).map(asWritten);
  if (names.some((name) => name.endsWith("_default"))) names.push(DEFAULT);
  const secrets = bindings.filter((each) => !open.has(each)).map(({ name }) => name);
  // From the end, since the last to need a table is the nearest to what the view imports.
  for (const by of bindings.toReversed()) {
    if (!by.stays && !names.includes(by.name)) continue;
    const table = [...by.needs, by.name].find((name) => name && secrets.includes(name));
    if (table) return { by, table };
  }
  return undefined;
}
