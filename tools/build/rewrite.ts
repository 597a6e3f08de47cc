// Rewrites the modules that a game's rules are made of, so that ordinary JavaScript replays exactly.
// Both parts of a build get the same rewriting, since a browser may play the rules too.
import { relative, sep } from "node:path";
import { RolldownMagicString } from "rolldown";
import type { ESTree } from "rolldown/utils";
import { bare, calledName, changedIn, parse, passedIn, statementsOf, walk } from "./syntax.ts";
import { acts, awaits, boundBy, runs, type Node } from "./syntax.ts";

export const RUNTIME = "roomwright:runtime";
/** A global of the build, since a CommonJS module could not import it. */
const CALLS = "$roomwrightRuntime";

export interface Rewritten {
  code: string;
  map: string;
}

/** Further changes to each node of a module. */
export type Edit = (node: Node, above: Node[], text: RolldownMagicString) => void;

/** For the bundler's `transform.inject`. */
export const INJECTED: Record<string, [string, string]> = { [CALLS]: [RUNTIME, "*"] };

export function isPackage(file: string): boolean {
  return /[\\/]node_modules[\\/]/.test(file);
}

/** A package's constants are its own affair. `root` is the game file's folder. */
export function rewrite(
  root: string,
  file: string,
  source: string,
  own: boolean,
  edit?: Edit,
): Rewritten | null {
  const program = (own || /[^/]\*\*[^/*]|Math\.random/.test(source)) && parse(file, source);
  if (!program) return null;
  const text = new RolldownMagicString(source);
  walk(program, (node, above) => {
    exactPower(node, source, text);
    followDraws(node, above.at(-1), source, text);
    if (!own) return;
    guardShuffle(node, text);
    edit?.(node, above, text);
  });
  if (own) repeatDraws(relative(root, file), statementsOf(program), text);
  if (own) declareConstants(program, text);
  return rewritten(text);
}

export function rewritten(text: RolldownMagicString): Rewritten | null {
  if (!text.hasChanged()) return null;
  return { code: text.toString(), map: text.generateMap({ hires: "boundary" }).toString() };
}

export function wrap(text: RolldownMagicString, node: Node, before: string, after: string): void {
  // In minified code a keyword may touch the node.
  text.prependRight(node.start, ` ${before}`);
  text.appendLeft(node.end, after);
}

function exactPower(node: Node, source: string, text: RolldownMagicString): void {
  if (node.type === "BinaryExpression" && node.operator === "**") {
    text.overwrite(node.left.end, node.right.start, ", ");
    wrap(text, node, `${CALLS}.pow(`, ")");
  }
  if (node.type !== "AssignmentExpression" || node.operator !== "**=") return;
  const target = bare(node.left);
  if (target.type === "MemberExpression" && target.property.type !== "PrivateIdentifier") {
    // Its object and its key are each worked out once, as by the operator.
    const { object, property, computed } = target;
    if (node.start < object.start) text.remove(node.start, object.start);
    text.overwrite(object.end, property.start, computed ? ", (" : ', "');
    text.overwrite(property.end, node.right.start, computed ? "), " : '", ');
    wrap(text, node, `${CALLS}.powAt(`, ")");
  } else {
    const again = source.slice(target.start, target.end);
    text.overwrite(node.left.end, node.right.start, ` = ${CALLS}.pow(${again}, `);
    text.appendLeft(node.end, ")");
  }
}

/** Packages such as Lodash put `Math.random` aside as they load, and call that. */
function followDraws(
  node: Node,
  parent: Node | undefined,
  source: string,
  text: RolldownMagicString,
): void {
  if (node.type !== "MemberExpression" || source.slice(node.start, node.end) !== "Math.random")
    return;
  const { init, right } = parent as { init?: Node; right?: Node };
  if (node === init || node === right) wrap(text, node, `${CALLS}.following(`, ")");
}

/**
 * Gives each constant and statement a generator of its own, so that it draws the same whatever else
 * a bundle holds. What awaits gets none, since other code would run meanwhile.
 */
export function repeatDraws(path: string, statements: Node[], text: RolldownMagicString): void {
  const label = (name: string | number): string =>
    JSON.stringify(`${path.replaceAll(sep, "/")}:${name}`);
  const mayDraw = (root: Node): boolean =>
    runs(root, ({ type }) => /^(Call|New|TaggedTemplate)Expression$/.test(type)) && !awaits(root);
  function repeat(name: string, value: Node | null): void {
    if (value && mayDraw(value)) wrap(text, value, `${CALLS}.drawn(${label(name)}, () => (`, "))");
  }
  for (const [index, node] of statements.filter(acts).entries()) {
    if (!mayDraw(node)) continue;
    wrap(
      text,
      node,
      `try { ${CALLS}.beginDraws(${label(index)}); `,
      ` } finally { ${CALLS}.endDraws(); }`,
    );
  }
  for (const node of statements) {
    if (node.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations) repeat(boundBy(id).join(), init);
    } else if (node.type === "ExportDefaultDeclaration") {
      if (node.declaration.type.endsWith("Expression")) repeat("default", node.declaration);
    } else if (node.type === "ClassDeclaration") {
      for (const [index, member] of node.body.body.entries()) {
        const name = `${node.id?.name}.${index}`;
        if (member.type === "StaticBlock") repeatDraws(`${path}:${name}`, member.body, text);
        if (member.type === "PropertyDefinition" && member.static) repeat(name, member.value);
      }
    }
  }
}

function guardShuffle(node: Node, text: RolldownMagicString): void {
  const isVoid = node.type === "UnaryExpression" && node.operator === "void";
  if (!isVoid && node.type !== "ExpressionStatement") return;
  const call = bare(node.type === "ExpressionStatement" ? node.expression : node.argument);
  if (call.type !== "CallExpression" || calledName(call) !== "shuffle") return;
  const [items] = call.arguments;
  if (items && items.type !== "SpreadElement") wrap(text, items, `${CALLS}.inPlace(`, ")");
}

/** What makes a value of the module's own, and not another name for somebody else's. */
const MAKING = /^(Array|Object|Call|New|Conditional|Logical|Await)Expression$/;

function declareConstants(program: ESTree.Program, text: RolldownMagicString): void {
  const [changed, passed] = [changedIn(program), passedIn(program)];
  for (const statement of statementsOf(program)) {
    if (statement.type === "ImportDeclaration" && statement.source.value.endsWith(".json")) {
      for (const { local } of statement.importKind === "type" ? [] : statement.specifiers) {
        text.append(`\n;${CALLS}.constant(${local.name});`);
      }
    }
    if (statement.type === "ExportDefaultDeclaration") {
      const value = statement.declaration;
      if (MAKING.test(bare(value).type)) wrap(text, value, `${CALLS}.constant(`, ")");
    }
    if (statement.type !== "VariableDeclaration" || statement.kind !== "const") continue;
    for (const { id, init } of statement.declarations) {
      const value = init && bare(init);
      if (!value || !MAKING.test(value.type)) continue;
      if (value.type === "CallExpression" && calledName(value) === "require") continue;
      const name = id.type === "Identifier" ? id.name : "";
      const use = changed.has(name) ? ', "changed"' : passed.has(name) ? ', "passed"' : "";
      wrap(text, init, `${CALLS}.constant(`, `${use})`);
    }
  }
}
