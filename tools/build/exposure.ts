// The one rule of what a browser may get of private rules: what the view uses, and what tells no more
// than that. Any other declaration that is left to run as the page loads is an exposure.
import type { ESTree } from "rolldown/utils";
import { acts, bare, boundBy, calledName, declaredBy } from "./syntax.ts";
import { isFunction, isType, lineOf, mentionsIn, namesIn, parse, statementsOf } from "./syntax.ts";
import { awaits, takenFrom, walk, type Mention, type Node } from "./syntax.ts";
import { contentsOf, dataOf, functionsOf, isObject } from "./values.ts";

/** Stands for a module's default export among its variables. */
export const DEFAULT = "$default";

const PASSING = /^(Property|SpreadElement|(Array|Object|TSAs|Parenthesized)Expression)$/;

/** A name within a module. `*` is all that it exports. */
export interface Place {
  id: string;
  name: string;
}

/** A name that a settled module declares, imports or exports. A statement has the empty name. */
export interface Binding extends Place {
  line: number;
  /** No bundler may drop it. */
  stays: boolean;
  isExported: boolean;
  isEnum?: boolean;
  value: unknown;
  /** All that its code mentions, */
  needs: Place[];
  /** what of that a function mentions, */
  defers: Place[];
  /** and what its finished value still uses. */
  uses: Place[];
  /** The names in its value's functions, whichever code made those. */
  keeps: string[];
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
  /** The constants that must be made even if they are unused, since making them fills another. */
  filling: string[];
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

/**
 * Whether a value is made with all of what is mentioned: Zod keeps what it is given, and a number is
 * taken as it is, unless a call first makes something else of it.
 */
function isTakenWhole({ name, node, above }: Mention, values: Map<string, unknown>): boolean {
  function isZod(given: Node): boolean {
    const each = bare(given);
    if (each.type === "MemberExpression") return isZod(each.object);
    if (each.type === "CallExpression")
      return !/parse/i.test(calledName(each) ?? "") && isZod(each.callee);
    return (
      each.type === "Identifier" && (each.name === "z" || "_zod" in Object(values.get(each.name)))
    );
  }
  const calls = above.filter((each) => "callee" in each && each.callee.end <= node.start);
  if (/number|boolean/.test(typeof values.get(name))) return calls.slice(1).every(isZod);
  const user = above.findLast((each) => "callee" in each || !PASSING.test(each.type));
  return !!user && isZod(user) && calls.every(isZod);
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

/** Each name for a whole module, and what it is imported from. */
export function namespacesOf(statements: Node[]): Map<string, string> {
  return new Map(
    statements.flatMap((node) =>
      node.type === "ImportDeclaration"
        ? node.specifiers
            .filter(({ type }) => type === "ImportNamespaceSpecifier")
            .map(({ local }) => [local.name, node.source.value] as const)
        : [],
    ),
  );
}

/** `script` is the server part that gave the values. */
export function bindingsOf(loaded: Loaded, script: string): Binding[] {
  const { id, source, values, targets, filling } = loaded;
  const program = parse(id, source)!;
  const statements = statementsOf(program);
  const nameOf = (node: ESTree.ModuleExportName): string =>
    "name" in node && node.name !== "default" ? node.name : DEFAULT;

  const exported = program.body.flatMap((node) =>
    node.type === "ExportNamedDeclaration" && node.declaration ? declaredBy(node.declaration) : [],
  );
  const wholes = new Map(
    [...namespacesOf(statements)].map(([name, from]) => [name, targets.get(from)!]),
  );

  function placesOf({ name, above }: Mention): Place[] {
    const from = wholes.get(name);
    const taken = from
      ? takenFrom([program, ...above]).map((each) => ({ id: from, name: each }))
      : [];
    return [{ id, name }, ...taken];
  }

  function binding(name: string, node: Node, made: Node | null = null): Binding {
    const value = values.get(name);
    const [lasting, code, mentions] = [lastingOf(made), codeOf(value, script), mentionsIn(node)];
    const whole = made ? mentions.filter((each) => isTakenWhole(each, values)) : [];
    const shows = [...dataOf(value), ...[...lasting, ...code].flatMap(literalsIn)];
    // What a package's objects hold, such as a shape of Zod's, is not the author's.
    const isPlain = !isObject(value) || /^(Object|Array|Map|Set)$/.test(value.constructor?.name);
    const isWritten = typeof value === "function" || made?.type === "Literal";
    return {
      id,
      name,
      line: lineOf(source, node),
      value,
      stays: acts(node) || filling.includes(name) || awaits(node),
      isEnum: node.type === "TSEnumDeclaration",
      isExported: name === DEFAULT || exported.includes(name),
      needs: mentions.flatMap(placesOf),
      defers: mentions.filter(({ above }) => above.some(isFunction)).flatMap(placesOf),
      uses: [...lasting.flatMap(mentionsIn), ...whole].flatMap(placesOf),
      keeps: code.flatMap((each) => [...namesIn(each)].map(asWritten)),
      holds: [...literalsIn(node), ...(isPlain && !isWritten ? shows : [])],
      shows,
    };
  }

  function alias(name: string, node: Node, ...uses: Place[]): Binding {
    const given = values.get(name);
    // An author's script answers for its own, but JSON and a package's data are known only here.
    const value = node.type === "ImportNamespaceSpecifier" ? { ...(given as object) } : given;
    const isData = ![...contentsOf(value)].some((part) => typeof part === "function");
    const data = isData ? dataOf(value) : [];
    return {
      id,
      name,
      line: lineOf(source, node),
      value: given,
      stays: false,
      isExported: node.type.startsWith("Export"),
      needs: uses,
      defers: [],
      uses,
      keeps: [],
      holds: data,
      shows: data,
    };
  }

  return statements.flatMap((node): Binding[] => {
    if (node.type === "ExportAllDeclaration" && !node.exported)
      return [alias("*", node, { id: targets.get(node.source.value)!, name: "*" })];
    if ("specifiers" in node) {
      const from = node.source ? targets.get(node.source.value)! : id;
      return node.specifiers.map((each) => {
        if (each.type === "ExportSpecifier")
          return alias(nameOf(each.exported), each, { id: from, name: nameOf(each.local) });
        if (each.type === "ImportNamespaceSpecifier") return alias(each.local.name, each);
        const name = each.type === "ImportSpecifier" ? nameOf(each.imported) : DEFAULT;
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

/** The bindings that the view uses, and those whose code comes along with them. */
export function demandOf(all: Binding[], asked: Place[]): Record<"used" | "sent", Binding[]> {
  const byName = new Map(all.map(({ name }): [string, Binding[]] => [name, []]));
  for (const each of all) byName.get(each.name)!.push(each);
  function find({ id, name }: Place): Binding[] {
    if (name === "default") return find({ id, name: DEFAULT });
    if (name === "*") return all.filter((each) => each.id === id && each.isExported);
    const named = byName.get(name) ?? [];
    const own = named.filter((each) => each.id === id);
    // Otherwise it came by `export *`.
    return own.length > 0 || name === DEFAULT ? own : named.filter((each) => each.isExported);
  }
  function follow(from: Place[], next: (each: Binding) => Place[]): Binding[] {
    const found = new Set(from.flatMap(find));
    for (const each of found) for (const more of next(each).flatMap(find)) found.add(more);
    return [...found];
  }
  // A function that a factory made may mention the factory's parameter, or a table whose part has
  // since been set apart. So its names count only where a function that went into it has them too.
  function keptBy(made: Binding): Place[] {
    const deferred = follow([made], ({ needs }) => needs).flatMap(({ defers }) => defers);
    return follow(deferred, ({ uses }) => uses).filter(({ name }) =>
      [name, ...name.split("$")].some((each) => made.keeps.includes(each)),
    );
  }
  const usedBy = (by: Binding): Place[] => [...by.uses, ...(by.keeps.length > 0 ? keptBy(by) : [])];
  const named = follow(asked, ({ uses, defers }) =>
    uses.filter(({ name }) => !defers.some((each) => each.name === name)),
  );
  const reached = new Set(follow(asked, usedBy));
  const told = new Set(named.flatMap(({ value }) => dataOf(value)));
  const enums = all.filter(({ isEnum }) => isEnum).map(({ value }) => value);
  const readByRules = all
    .flatMap((each) => (reached.has(each) ? [] : each.defers))
    .flatMap(({ id, name }) => [...find({ id, name }), ...find({ id, name: name.split("$")[0] })])
    .map(({ value }) => value);
  // A function may read only the questions of a table that has the answers too. So it brings no text
  // that the view does not name, but for a flat table that only such functions read. A `Map` may be a
  // cache that the rules have filled.
  function isWithheld({ value }: Binding): boolean {
    if ("_zod" in Object(value) || enums.includes(value)) return false;
    const parts = [...contentsOf(typeof value === "function" ? Object.values(value) : value)].slice(
      1,
    );
    if (!parts.some((part) => typeof part === "string" && !told.has(part))) return false;
    return value instanceof Map || parts.some(isObject) || readByRules.includes(value);
  }
  const withheld = new Set([...reached].filter(isWithheld));
  const allowed = (place: Place): Binding[] => find(place).filter((each) => !withheld.has(each));
  const staying = all.filter(({ stays }) => stays);
  return {
    used: follow(asked, (each) => usedBy(each).flatMap(allowed)),
    sent: follow(asked, ({ id, needs }) => [...needs, ...staying.filter((each) => each.id === id)]),
  };
}

/** The bindings that are used, and those that tell no more than these do. */
export function publicOf(all: Binding[], isUsed: (each: Binding) => boolean): Set<Binding> {
  const told = new Set(["", 0, ...all.filter(isUsed).flatMap(({ shows }) => shows)]);
  return new Set(all.filter((each) => isUsed(each) || each.holds.every((part) => told.has(part))));
}

/**
 * The first of a module's bindings that is not `open`, and that its `kept` code has or needs.
 * What stands in a statement itself counts only if the module is not `wanted` by the view.
 */
export function exposureIn(
  kept: ESTree.Program,
  bindings: Binding[],
  open: Set<Binding>,
  wanted: boolean,
): { by: Binding; table: string } | undefined {
  const names = kept.body.flatMap(declaredBy).map(asWritten);
  if (names.some((name) => name.endsWith("_default"))) names.push(DEFAULT);
  const secrets = bindings.filter((each) => !open.has(each)).map(({ name }) => name);
  // From the end, since the last to need a table is the nearest to what the view imports.
  for (const by of bindings.toReversed()) {
    if (!by.stays && !names.includes(by.name)) continue;
    const table = [...by.needs, by].find(
      ({ id, name }) => id === by.id && name && secrets.includes(name),
    );
    if (table) return { by, table: table.name };
    if (!by.name && !wanted && !open.has(by)) return { by, table: "" };
  }
  return undefined;
}
