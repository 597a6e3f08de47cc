// What private rules work out as they load, a browser gets as a finished value: of
// `ROUNDS = QUESTIONS.length` the number, and no question. This runs the modules to learn those values.
import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { RolldownMagicString, type Plugin } from "rolldown";
import type { ESTree } from "rolldown/utils";
import { evaluate, HOST } from "../../server/loader/evaluate.ts";
import { bindingsOf, declaredBy, DEFAULT, type Binding, type Loaded } from "./exposure.ts";
import { isAuthors } from "./imports.ts";
import { buildServerPart, emptyGraph } from "./server-part.ts";
import { acts, bare, boundBy, canGo, changedIn, declarationsOf } from "./syntax.ts";
import { namesIn, parse, reachOf, SCRIPT_FILE, statementsOf, type Node } from "./syntax.ts";
import { contentsOf, isObject, literalOf } from "./values.ts";

export interface Settled {
  /** The module, with values in place of what made them. Each line keeps its number. */
  source: string;
  bindings: Binding[];
}

interface Variable {
  names: string[];
  init?: Node | null;
  node: Node;
}

/** What the modules that have loaded so far hold. */
interface Held {
  objects: Set<unknown>;
  contents: Map<unknown, unknown[]>;
}

function variablesOf(statements: Node[]): Variable[] {
  return statements.flatMap((node): Variable[] => {
    if (node.type === "ExportDefaultDeclaration" && !node.declaration.type.includes("Declar")) {
      return [{ names: [DEFAULT], init: node.declaration, node }];
    }
    if (node.type !== "VariableDeclaration" || node.declare) return [];
    return node.declarations.map((each) => ({
      names: boundBy(each.id),
      init: each.init,
      node: each,
    }));
  });
}

/** Each imported name, and whether it comes from a file of the game's. */
function importsOf(statements: Node[]): Map<string, boolean> {
  return new Map(
    statements.flatMap((node) =>
      node.type === "ImportDeclaration"
        ? node.specifiers.map(({ local }) => [local.name, node.source.value[0] === "."] as const)
        : [],
    ),
  );
}

function settle(
  source: string,
  program: ESTree.Program,
  values: Map<string, unknown>,
  held: Held,
): string {
  const text = new RolldownMagicString(source);
  const statements = statementsOf(program);
  const [declared, imports] = [declarationsOf(statements), importsOf(statements)];
  const variables = variablesOf(statements);
  const own = new Set(variables.flatMap(({ names }) => names));
  const classes = statements.flatMap((node) =>
    node.type === "ClassDeclaration" ? node.id!.name : [],
  );
  const isHelper = (name: string): boolean =>
    !own.has(name) || typeof values.get(name) === "function";
  const helpers = new Map([...declared].filter(([name]) => isHelper(name)));
  const mentions = (node: Node): string[] =>
    reachOf(node, helpers).flatMap((each) => [...namesIn(each)]);

  function replace(node: Node, code: string): void {
    const lines = source.slice(node.start, node.end).replace(/[^\n]/g, "");
    text.overwrite(node.start, node.end, code + lines);
  }

  /** A table with methods still gets each of its other parts as a value. */
  function settlePart(node: Node, value: unknown): void {
    const isKnown = (each: string): boolean => declared.has(each) || imports.has(each);
    if (![...namesIn(node)].some(isKnown)) return;
    const literal = literalOf(value, held.objects);
    const parts = isObject(value) ? partsOf(bare(node)) : undefined;
    if (literal !== undefined) replace(node, `(${literal})`);
    else
      for (const [key, part] of parts ?? [])
        settlePart(part, Object.getOwnPropertyDescriptor(value, key)?.value);
  }

  // The statements that fill this module's tables can go if they did nothing else.
  const filling = variables.filter(({ init }) => init && !canGo(source, init, declared));
  const effects = [...statements.filter(acts), ...filling.map(({ node }) => node)];
  const touched = new Set(effects.flatMap((node) => mentions(node)));
  const hold = (value: unknown): void =>
    contentsOf(value).forEach((part) => held.objects.add(part));
  for (const [name, isOwn] of imports) if (isOwn) hold(values.get(name));
  const taken = new Set(held.objects);
  const literals = new Map<string, string | undefined>();
  for (const name of own) {
    literals.set(name, literalOf(values.get(name), taken));
    for (const part of contentsOf(values.get(name))) taken.add(part);
  }
  const changed = new Set(effects.flatMap((node) => [...changedIn(node)]));
  const isSettled = (name: string): boolean => {
    if (imports.get(name) === false || classes.includes(name)) return false;
    if (helpers.has(name)) return !changed.has(name);
    return !own.has(name) || literals.get(name) !== undefined;
  };
  const drops =
    [...touched].some((name) => own.has(name)) &&
    [...touched].every(isSettled) &&
    filling.every(({ names }) => names.every((name) => literals.get(name) !== undefined)) &&
    [...held.contents].every(([value, was]) => isDeepStrictEqual([...contentsOf(value)], was));

  if (drops) for (const node of statements.filter(acts)) replace(node, ";");
  for (const { names, init, node } of variables) {
    const isFilled = names.some((name) => touched.has(name) && !helpers.has(name));
    const isPattern = node.type === "VariableDeclarator" && node.id.type !== "Identifier";
    const isWhole = names.length > 0 && names.every((name) => literals.get(name) !== undefined);
    if (isWhole && (isFilled ? drops : isPattern)) {
      replace(node, names.map((name) => `${name} = ${literals.get(name)}`).join());
    } else if (init && !isFilled && !isPattern) settlePart(init, values.get(names[0]));
    for (const name of names) hold(values.get(name));
  }
  for (const name of own) held.contents.set(values.get(name), [...contentsOf(values.get(name))]);
  return text.toString();
}

/** What an array or an object is written with, if each part has a fixed key. */
function partsOf(node: Node): [string, Node][] | undefined {
  const parts: [string, Node][] = [];
  if (node.type !== "ArrayExpression" && node.type !== "ObjectExpression") return undefined;
  for (const [index, each] of ("elements" in node ? node.elements : node.properties).entries()) {
    if (!each || each.type === "SpreadElement") return undefined;
    if (each.type !== "Property") parts.push([String(index), each]);
    else if (each.computed) return undefined;
    else if (!each.shorthand && each.kind === "init")
      parts.push([
        String("name" in each.key ? each.key.name : (each.key as { value?: unknown }).value),
        each.value,
      ]);
  }
  return parts;
}

/** Builds and loads the rules once more, with each of the author's modules reporting as it ends. */
export async function settleModules(file: string): Promise<Map<string, Settled>> {
  const parsed = new Map<string, [string, ESTree.Program, Loaded["targets"]]>();
  const reporting: Plugin = {
    name: "roomwright:settle",
    async transform(source, id) {
      const program = isAbsolute(id) && SCRIPT_FILE.test(id) && isAuthors(id) && parse(id, source);
      if (!program) return null;
      const targets = new Map<string, string>();
      for (const node of program.body) {
        const name = "source" in node && node.source?.value;
        if (name) targets.set(name, (await this.resolve(name, id))?.id ?? name);
      }
      parsed.set(id, [source, program, targets]);
      const statements = statementsOf(program);
      const variables = variablesOf(statements);
      // An import that only types mention may not exist.
      const code = statements.filter((node) => !("specifiers" in node));
      const used = new Set(code.flatMap((node) => [...namesIn(node)]));
      const imported = [...importsOf(statements).keys()].filter((name) => used.has(name));
      const names = [...imported, ...statements.flatMap(declaredBy), DEFAULT];
      const getters = names.map((name) => `["${name}", () => ${name}]`);
      const text = new RolldownMagicString(source);
      const exported = variables.find((each) => each.names[0] === DEFAULT);
      if (exported) text.prependRight(exported.init!.start, ` ${DEFAULT} = `);
      return `${text.toString()}\n;var ${DEFAULT}, {} = [${HOST}.lend("report")(${JSON.stringify(id)}, [${getters.join()}])];`;
    },
  };
  const modules = new Map<string, Settled>();
  const part = await buildServerPart(file, emptyGraph(), [], [reporting]);
  const held: Held = { objects: new Set(), contents: new Map() };
  function report(id: string, getters: [string, () => unknown][]): void {
    const values = new Map<string, unknown>();
    for (const [name, get] of getters) {
      try {
        values.set(name, get());
      } catch {
        // In a circle of imports it is not made yet, so nothing here was made from it.
      }
    }
    const [written, program, targets] = parsed.get(id)!;
    const source = settle(written, program, values, held);
    modules.set(id, { source, bindings: bindingsOf({ id, source, values, targets }, part.script) });
  }
  await evaluate(part, { report });
  return modules;
}
