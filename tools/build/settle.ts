// What private rules work out as they load, a browser gets as a finished value: of
// `ROUNDS = QUESTIONS.length` the number, and no question. This runs the modules to learn those values.
import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { RolldownMagicString, type Plugin } from "rolldown";
import type { ESTree } from "rolldown/utils";
import { evaluate, HOST } from "../../server/loader/evaluate.ts";
import { isAuthors } from "./imports.ts";
import { buildServerPart, emptyGraph } from "./server-part.ts";
import { acts, bare, boundBy, canGo, changedIn, declarationsOf, isFunction } from "./syntax.ts";
import { lineOf, namesIn, parse, reachOf, SCRIPT_FILE, statementsOf, type Node } from "./syntax.ts";
import { contentsOf, isObject, literalOf, tellsAll } from "./values.ts";

/** Stands for a module's default export among its variables. */
export const DEFAULT = "$default";

/** A table that a browser would get only so that it can work something else out. */
export interface Exposure {
  table: string;
  /** The constant that is made from it. A statement has none. */
  by?: string;
  line: number;
  /** The variables that tell all that the table does. */
  holders: string[];
}

export interface Settled {
  /** The module, with values in place of what made them. Each line keeps its number. */
  source: string;
  exposures: Exposure[];
  /** For each name, those that a view uses by using it. */
  uses: [string, string[]][];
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

/** The parts of classes that run as the module loads. */
function staticsOf(statements: Node[]): Node[] {
  return statements
    .flatMap((node) => (node.type === "ClassDeclaration" ? node.body.body : []))
    .filter(
      (each) => each.type === "StaticBlock" || (each.type === "PropertyDefinition" && each.static),
    );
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

/** A name that is imported or exported as another. */
function aliasesOf({ body }: ESTree.Program): Settled["uses"] {
  const nameOf = (node: ESTree.ModuleExportName): string =>
    "name" in node && node.name !== "default" ? node.name : DEFAULT;
  return body
    .flatMap((node): Node[] => ("specifiers" in node ? node.specifiers : []))
    .flatMap((each): Settled["uses"] => {
      if (each.type === "ImportDefaultSpecifier") return [[each.local.name, [DEFAULT]]];
      if (each.type === "ImportSpecifier") return [[each.local.name, [nameOf(each.imported)]]];
      return each.type === "ExportSpecifier" ? [[nameOf(each.exported), [nameOf(each.local)]]] : [];
    });
}

/** Whether a name here is a part of the value: spread into an object, or used by a method. */
function isPart(above: Node[]): boolean {
  if (above.at(-1)?.type === "SpreadElement" && above.at(-2)?.type === "ObjectExpression")
    return true;
  return above.some(
    (node, at) => isFunction(node) && /^(Property|Return)/.test(above[at - 1]?.type),
  );
}

function settle(
  source: string,
  program: ESTree.Program,
  values: Map<string, unknown>,
  held: Held,
): Settled {
  const text = new RolldownMagicString(source);
  const statements = statementsOf(program);
  const [declared, imports] = [declarationsOf(statements), importsOf(statements)];
  const variables = variablesOf(statements);
  const settled: Settled = { source, exposures: [], uses: aliasesOf(program) };
  const own = new Set(variables.flatMap(({ names }) => names));
  const classes = statements.flatMap((node) =>
    node.type === "ClassDeclaration" ? node.id!.name : [],
  );
  const isHelper = (name: string): boolean =>
    !own.has(name) || typeof values.get(name) === "function";
  const helpers = new Map([...declared].filter(([name]) => isHelper(name)));
  const mentions = (node: Node, counts?: (above: Node[]) => boolean): string[] =>
    reachOf(node, helpers).flatMap((each) => [...namesIn(each, counts)]);

  function replace(node: Node, code: string): void {
    const lines = source.slice(node.start, node.end).replace(/[^\n]/g, "");
    text.overwrite(node.start, node.end, code + lines);
  }

  /** It notes what making `node` takes along. */
  function expose(node: Node, by: string[]): void {
    for (const table of new Set(mentions(node, (above) => !isPart(above)))) {
      if (!isObject(values.get(table))) continue;
      const holders = [...values.keys()].filter((name) =>
        tellsAll(values.get(name), values.get(table)),
      );
      for (const name of by.length > 0 ? by : [undefined]) {
        settled.exposures.push({ table, by: name, line: lineOf(source, node), holders });
      }
    }
    for (const name of by) settled.uses.push([name, mentions(node, isPart)]);
  }

  /** A table with methods still gets each of its other parts as a value. */
  function settlePart(name: string, node: Node, value: unknown): void {
    const isKnown = (each: string): boolean => declared.has(each) || imports.has(each);
    if (![...namesIn(node)].some(isKnown)) return;
    if (typeof value === "function") return void settled.uses.push([name, [...namesIn(node)]]);
    const literal = literalOf(value, held.objects);
    const parts = isObject(value) ? partsOf(bare(node)) : undefined;
    if (literal !== undefined) replace(node, `(${literal})`);
    else if (!parts) expose(node, [name]);
    else
      for (const [key, part] of parts)
        settlePart(name, part, Object.getOwnPropertyDescriptor(value, key)?.value);
  }

  // The statements that fill this module's tables can go if they did nothing else.
  const filling = variables.filter(({ init }) => init && !canGo(source, init, declared));
  const effects = [...statements.filter(acts), ...filling.map(({ node }) => node)];
  const touched = new Set(effects.flatMap((node) => mentions(node)));
  const hold = (value: unknown): void =>
    contentsOf(value).forEach((part) => held.objects.add(part));
  for (const name of imports.keys()) hold(values.get(name));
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

  for (const node of statements.filter(acts)) {
    if (drops) replace(node, ";");
    else expose(node, []);
  }
  for (const node of staticsOf(statements)) expose(node, []);
  for (const { names, init, node } of variables) {
    const isFilled = names.some((name) => touched.has(name) && !helpers.has(name));
    const isPattern = node.type === "VariableDeclarator" && node.id.type !== "Identifier";
    const isWhole = names.length > 0 && names.every((name) => literals.get(name) !== undefined);
    if (isWhole && (isFilled ? drops : isPattern)) {
      replace(node, names.map((name) => `${name} = ${literals.get(name)}`).join());
    } else if (init && (isFilled || isPattern)) expose(init, effects.includes(node) ? [] : names);
    else if (init) settlePart(names[0], init, values.get(names[0]));
    for (const name of names) hold(values.get(name));
  }
  for (const name of own) held.contents.set(values.get(name), [...contentsOf(values.get(name))]);
  for (const node of statements) {
    const [name, made] =
      node.type === "ExportDefaultDeclaration" ? [DEFAULT, node.declaration] : [undefined, node];
    if (made.type !== "FunctionDeclaration" && made.type !== "ClassDeclaration") continue;
    settled.uses.push([name ?? made.id!.name, [...namesIn(made)]]);
  }
  return { ...settled, source: text.toString() };
}

/** What an array or an object is written with, if each part has a fixed key. */
function partsOf(node: Node): [string, Node][] | undefined {
  const parts: [string, Node][] = [];
  if (node.type !== "ArrayExpression" && node.type !== "ObjectExpression") return undefined;
  for (const [index, each] of ("elements" in node ? node.elements : node.properties).entries()) {
    if (!each || each.type === "SpreadElement") return undefined;
    if (each.type !== "Property") parts.push([String(index), each]);
    else if (each.computed || each.shorthand || each.kind !== "init") return undefined;
    else
      parts.push([
        String("name" in each.key ? each.key.name : (each.key as { value?: unknown }).value),
        each.value,
      ]);
  }
  return parts;
}

/** Builds and loads the rules once more, with each of the author's modules reporting as it ends. */
export async function settleModules(file: string): Promise<Map<string, Settled>> {
  const parsed = new Map<string, [string, ESTree.Program]>();
  const reporting: Plugin = {
    name: "roomwright:settle",
    transform(source, id) {
      const program = isAbsolute(id) && SCRIPT_FILE.test(id) && isAuthors(id) && parse(id, source);
      if (!program) return null;
      parsed.set(id, [source, program]);
      const statements = statementsOf(program);
      const variables = variablesOf(statements);
      const running = [
        ...statements.filter(acts),
        ...staticsOf(statements),
        ...variables.map(({ node }) => node),
      ];
      const declared = declarationsOf(statements);
      const used = new Set(
        running.flatMap((node) => reachOf(node, declared)).flatMap((node) => [...namesIn(node)]),
      );
      const imported = [...importsOf(statements)].filter(
        ([name, isOwn]) => isOwn && used.has(name),
      );
      const names = [...imported.map(([name]) => name), ...variables.flatMap((each) => each.names)];
      const getters = names.map((name) => `["${name}", () => ${name}]`);
      const text = new RolldownMagicString(source);
      const exported = variables.find((each) => each.names[0] === DEFAULT);
      if (exported) text.prependRight(exported.init!.start, ` ${DEFAULT} = `);
      return `${text.toString()}\n;var ${DEFAULT}, {} = [${HOST}.lend("report")(${JSON.stringify(id)}, [${getters.join()}])];`;
    },
  };
  const modules = new Map<string, Settled>();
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
    modules.set(id, settle(...parsed.get(id)!, values, held));
  }
  await evaluate(await buildServerPart(file, emptyGraph(), [], [reporting]), { report });
  return modules;
}
