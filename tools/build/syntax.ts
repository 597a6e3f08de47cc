// Questions about a module's syntax tree. Those about changes go by names alone, and so err towards yes.
import { parseSync, type ESTree } from "rolldown/utils";

export type Node = ESTree.Node;

export const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;

const MAKER = /^(defineGame|turnRules|flowRules|tickRules)(\$\d+)?$/;
const TYPE = /^TS(Type(Annotation|Reference|Query)|LiteralType|ClassImplements|InterfaceHeritage)$/;
const SCOPE = /Function|^(Block|For|ForIn|ForOf|Switch)Statement$|^(Static|TSModule)Block$/;
const DECLARING = /^(VariableDeclarator|(Function|Class|TSEnum|TSModule)Declaration)$/;
const CHANGING = new Set(
  "push pop shift unshift splice sort reverse fill copyWithin set add delete clear".split(" "),
);

/** Undefined if it does not parse, which the bundler then reports. */
export function parse(file: string, source: string): ESTree.Program | undefined {
  const { program, errors } = parseSync(file, source, { preserveParens: true });
  return errors.length > 0 ? undefined : program;
}

/** Visits each node after those within it. `above` ends with its parent. */
export function walk(
  node: Node,
  visit: (node: Node, above: Node[]) => void,
  above: Node[] = [],
): void {
  above.push(node);
  for (const value of Object.values(node)) {
    for (const child of (Array.isArray(value) ? value : [value]) as (Node | null)[]) {
      if (typeof child?.type === "string") walk(child, visit, above);
    }
  }
  above.pop();
  visit(node, above);
}

/** An expression without its parentheses and its types. */
export function bare(node: Node): Node {
  const wraps = /^(Parenthesized|Chain|TSAs|TSSatisfies|TSNonNull)Expression$/.test(node.type);
  return wraps ? bare((node as ESTree.ParenthesizedExpression).expression) : node;
}

/** `a`, of `a.b[c]`. */
function rootOf(given: Node): string | undefined {
  const node = bare(given);
  if (node.type === "MemberExpression") return rootOf(node.object);
  return node.type === "Identifier" ? node.name : undefined;
}

/** `b`, of `a.b()` or `b()`. */
export function calledName({
  callee,
}: ESTree.CallExpression | ESTree.NewExpression): string | undefined {
  const named = callee.type === "MemberExpression" && !callee.computed ? callee.property : callee;
  return named.type === "Identifier" ? named.name : undefined;
}

/** The variables that are assigned to, or whose contents are changed, within a node. */
export function changedIn(root: Node): Set<string | undefined> {
  const names = new Set<string | undefined>();
  walk(root, (node) => {
    if (node.type === "AssignmentExpression") names.add(rootOf(node.left));
    if (node.type === "UpdateExpression") names.add(rootOf(node.argument));
    if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return;
    const method = calledName(node) ?? "";
    if (CHANGING.has(method)) names.add(rootOf(node.callee.object));
    if (method === "assign" && node.arguments[0]) names.add(rootOf(node.arguments[0]));
  });
  return names;
}

/** The variables that are handed to a function within a node. */
export function passedIn(root: Node): Set<string | undefined> {
  const names = new Set<string | undefined>();
  walk(root, (node) => {
    if (node.type === "CallExpression") for (const each of node.arguments) names.add(rootOf(each));
  });
  return names;
}

/** A variable where it stands. `above` ends with its parent. */
export interface Mention {
  name: string;
  node: Node;
  above: Node[];
}

/** Where a node mentions variables that no scope within it declares. Types and labels are none. */
export function mentionsIn(root: Node): Mention[] {
  const found: Mention[] = [];
  const locals = new Map<Node | undefined, string[]>();
  function declare(scope: Node | undefined, patterns: (Node | null)[]): void {
    locals.set(scope, [...(locals.get(scope) ?? []), ...patterns.flatMap(boundBy)]);
  }
  walk(root, (node, above) => {
    const parent = (above.at(-1) ?? {}) as Partial<Record<string, unknown>>;
    if (node.type === "Identifier") {
      const isLabel =
        [parent.key, parent.property, parent.label].includes(node) && !parent.computed;
      if (!isLabel && !above.some(isType)) found.push({ name: node.name, node, above: [...above] });
    }
    if (isFunction(node) && "params" in node) declare(node, node.params as Node[]);
    if (node.type === "CatchClause") declare(node, [node.param]);
    if (node.type === "FunctionExpression" || node.type === "ClassExpression")
      declare(node, [node.id]);
    const isScope = parent.kind === "var" ? isFunction : ({ type }: Node) => SCOPE.test(type);
    if (DECLARING.test(node.type)) declare(above.findLast(isScope), [(node as { id: Node }).id]);
  });
  return found.filter(({ name, above }) => !above.some((each) => locals.get(each)?.includes(name)));
}

export function namesIn(root: Node): Set<string> {
  return new Set(mentionsIn(root).map(({ name }) => name));
}

/** `b`, of `a.b`, `a["b"]` or `{ b: a }`. */
export function keyOf(node: Node): string | undefined {
  if (node.type !== "MemberExpression" && node.type !== "Property") return undefined;
  const key = "key" in node ? node.key : node.property;
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !node.computed ? key.name : undefined;
}

/** What is taken from the whole module that stands below these nodes. `*` is all of it. */
export function takenFrom(above: Node[]): string[] {
  const user = above.findLast((each) => bare(each) === each && each.type !== "AwaitExpression")!;
  const isUnpacked = user.type === "VariableDeclarator" && user.id.type === "ObjectPattern";
  const takers: Node[] = isUnpacked ? (user.id as ESTree.ObjectPattern).properties : [user];
  const keys = user.type === "Property" ? [] : takers.map(keyOf);
  return keys.length > 0 && keys.every((key) => key && key !== "then") ? (keys as string[]) : ["*"];
}

/** The names that a statement declares. */
export function declaredBy(node: Node): string[] {
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(declaredBy);
  if (node.type === "ExportDefaultDeclaration") return declaredBy(node.declaration);
  return DECLARING.test(node.type) ? boundBy((node as { id: Node | null }).id) : [];
}

/** The variables that a pattern declares. */
export function boundBy(node: Node | null): string[] {
  if (node?.type === "Identifier") return [node.name];
  if (node?.type === "ArrayPattern") return node.elements.flatMap(boundBy);
  if (node?.type === "ObjectPattern") return node.properties.flatMap(boundBy);
  if (node?.type === "Property") return boundBy(node.value);
  if (node?.type === "AssignmentPattern") return boundBy(node.left);
  if (node?.type === "TSParameterProperty") return boundBy(node.parameter);
  return node?.type === "RestElement" ? boundBy(node.argument) : [];
}

/** Whether a node holds what is sought, outside its functions. */
export function runs(root: Node, isSought: (node: Node) => boolean): boolean {
  let found = false;
  walk(root, (node, above) => void (found ||= isSought(node) && !above.some(isFunction)));
  return found;
}

export function awaits(root: Node): boolean {
  return runs(root, (node) => node.type === "AwaitExpression" || ("await" in node && node.await));
}

export function isType({ type }: Node): boolean {
  return TYPE.test(type);
}

export function isFunction({ type }: Node): boolean {
  return type.includes("Function");
}

/** Whether a statement of a module does something, and does not only declare. */
export function acts({ type }: Node): boolean {
  return type.endsWith("Statement") && type !== "EmptyStatement";
}

/** Whether a statement is of a kind that only prints, or throws if something is amiss. */
export function onlyChecks(node: Node | null): boolean {
  if (!node || node.type === "ThrowStatement") return true;
  if (node.type === "BlockStatement") return node.body.every(onlyChecks);
  if (node.type === "IfStatement") return [node.consequent, node.alternate].every(onlyChecks);
  if (node.type === "ForOfStatement") return onlyChecks(node.body);
  const call = node.type === "ExpressionStatement" && bare(node.expression);
  if (!call || call.type !== "CallExpression") return false;
  return /^(console|assert)$/.test(rootOf(call.callee) ?? "") || calledName(call) === "parse";
}

/** A module's statements, without their `export`. */
export function statementsOf({ body }: ESTree.Program): Node[] {
  return body.map((each) => (each.type === "ExportNamedDeclaration" && each.declaration) || each);
}

export function lineOf(source: string, node: Node): number {
  return source.slice(0, node.start).split("\n").length;
}

export function mentionsMaker(node: Node): boolean {
  let found = false;
  walk(node, (each) => void (found ||= each.type === "Identifier" && MAKER.test(each.name)));
  return found;
}

/** A node, and each declaration of the module that it may come to use. */
export function reachOf(node: Node, declared: Map<string, Node>): Node[] {
  const reached = new Set([node]);
  for (const each of reached) {
    for (const name of namesIn(each)) if (declared.has(name)) reached.add(declared.get(name)!);
  }
  return [...reached];
}

export function declarationsOf(statements: Node[]): Map<string, Node> {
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
