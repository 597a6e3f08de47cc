// What private rules work out as they load, a browser gets as a finished value: of
// `ROUNDS = QUESTIONS.length` the number, and no question. This runs the modules to learn those values.
import { isAbsolute } from "node:path";
import { RolldownMagicString, type Plugin } from "rolldown";
import type { ESTree } from "rolldown/utils";
import { evaluate, HOST } from "../../server/loader/evaluate.ts";
import { bindingsOf, DEFAULT, demandOf, namespacesOf, publicOf } from "./exposure.ts";
import type { Binding, Loaded, Place } from "./exposure.ts";
import { isAuthors } from "./imports.ts";
import { buildServerPart, emptyGraph } from "./server-part.ts";
import { acts, bare, boundBy, changedIn, declarationsOf, declaredBy } from "./syntax.ts";
import { keyOf, mentionsIn, mentionsMaker, onlyChecks, runs, type Mention } from "./syntax.ts";
import { namesIn, parse, reachOf, SCRIPT_FILE, statementsOf, type Node } from "./syntax.ts";
import { contentsOf, isObject, literalOf, watch } from "./values.ts";

export interface Settled {
  /** The module, with values in place of what made them. Each line keeps its number. */
  source: string;
  bindings: Binding[];
  /** Those of them that a browser may get. */
  open: Set<Binding>;
}

interface Variable {
  names: string[];
  init?: Node | null;
  node: Node;
}

/** The objects that a browser gets of the modules that have loaded so far. Any other may be copied. */
type Held = Set<unknown>;

/** A module as it ends. */
interface Ended extends Omit<Loaded, "filling"> {
  isSent: (name: string) => boolean;
  /** What each declaration or statement changed as it ran, of what a browser gets. */
  changes: Map<Node, Place[]>;
}

function isRunning({ type }: Node): boolean {
  return /^(Call|New|TaggedTemplate|Update|Assignment)Expression$/.test(type);
}

/** The text with other code in place of a node, on as many lines. */
function overwrite(text: RolldownMagicString, node: Node, code: string): void {
  const lines = text.original.slice(node.start, node.end).replace(/[^\n]/g, "");
  text.overwrite(node.start, node.end, code + lines);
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

function settle(ended: Ended, program: ESTree.Program, held: Held): Ended & Loaded {
  const { id, source, values, isSent, changes } = ended;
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

  const known = new Set([...statements.flatMap(declaredBy), ...imports.keys()]);
  const replace = (node: Node, code: string): void => overwrite(text, node, code);
  function hold(name: string, value = values.get(name), objects = held): void {
    if (isSent(name)) for (const part of contentsOf(value)) objects.add(part);
  }

  /** A table with methods still gets each of its other parts as a value. */
  function settlePart(name: string, node: Node, value: unknown): void {
    const names = [...namesIn(node)];
    if (names.length > 0 ? !names.some((each) => known.has(each)) : !runs(node, isRunning)) return;
    const literal = literalOf(value, held);
    const parts = isObject(value) && literal === undefined ? partsOf(bare(node)) : undefined;
    if (literal !== undefined) replace(node, `(${literal})`);
    for (const [key, part] of parts ?? [])
      settlePart(name, part, Object.getOwnPropertyDescriptor(value, key)?.value);
    hold(name, value ?? null);
  }

  const isQuiet = (node: Node): boolean => !changes.get(node)?.length;
  // The server has passed these.
  const checks = statements.filter((node) => onlyChecks(node) && isQuiet(node));
  const actions = statements.filter((node) => acts(node) && !checks.includes(node));
  // The statements that fill this module's tables can go if they did nothing else.
  const filling = variables.filter(({ node }) => !isQuiet(node));
  const writes = (node: Node): boolean =>
    isRunning(node) && [...changedIn(node)].some((name) => own.has(name!));
  const statics = statements.filter(
    (node) => node.type === "ClassDeclaration" && runs(node, writes),
  );
  const effects = [...actions, ...statics, ...filling.map(({ node }) => node)];
  const filled = [...changes.values()].flat();
  const touched = new Set(effects.flatMap((node) => mentions(node)));
  for (const place of filled) if (place.id === id) touched.add(place.name);
  for (const [name, isOwn] of imports) if (isOwn) hold(name);
  const taken = new Set(held);
  const literals = new Map<string, string | undefined>();
  for (const name of own) {
    literals.set(name, literalOf(values.get(name), taken));
    hold(name, values.get(name), taken);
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
    filled.every((place) => place.id === id && own.has(place.name));

  for (const node of [...checks, ...(drops ? actions : [])]) replace(node, ";");
  for (const { names, init, node } of variables) {
    const isFilled = names.some((name) => touched.has(name) && !helpers.has(name));
    const isPattern = node.type === "VariableDeclarator" && node.id.type !== "Identifier";
    const isWhole = names.length > 0 && names.every((name) => literals.get(name) !== undefined);
    if (isWhole && (isFilled ? drops : isPattern)) {
      if (names[0] === DEFAULT) replace(init!, `(${literals.get(DEFAULT)})`);
      else replace(node, names.map((name) => `${name} = ${literals.get(name)}`).join());
    } else if (init && !isFilled && !isPattern) settlePart(names[0], init, values.get(names[0]));
    for (const name of names) hold(name);
  }
  const left = drops ? [] : filling.flatMap(({ names }) => names);
  return { ...ended, source: text.toString(), filling: left };
}

/** What an array or an object is written with, if each part has a fixed key. */
function partsOf(node: Node): [string, Node][] | undefined {
  const parts: [string, Node][] = [];
  if (node.type !== "ArrayExpression" && node.type !== "ObjectExpression") return undefined;
  for (const [index, each] of ("elements" in node ? node.elements : node.properties).entries()) {
    if (!each || each.type === "SpreadElement") return undefined;
    if (each.type !== "Property") parts.push([String(index), each]);
    else if (each.computed) return undefined;
    else if (!each.shorthand && each.kind === "init") parts.push([keyOf(each)!, each.value]);
  }
  return parts;
}

/**
 * Gives each fixed part of a frozen table a constant of its own, so that `CONFIG.seconds` becomes
 * `CONFIG$seconds$` and needs no table. `lets` may hold something else later. If `isExact`, it leaves
 * what the module may still fill as it loads.
 */
function setApart(ended: Ended, held: Held, lets: Set<string>, isExact: boolean): string {
  const { id, source, values, isSent } = ended;
  const [program, text] = [parse(id, source)!, new RolldownMagicString(source)];
  const statements = statementsOf(program);
  const wholes = namespacesOf(statements);
  const effects = statements.filter(acts).flatMap((node) => [...namesIn(node)]);
  const filled = new Set(isExact ? [...changedIn(program), ...effects] : []);

  function partAt({ name, node, above }: Mention): [Node, string, unknown] {
    let [end, path, value] = [node, `${name}$`, values.get(name)];
    for (const outer of above.toReversed().filter((each) => bare(each) === each)) {
      const key = outer.type === "MemberExpression" ? keyOf(outer) : undefined;
      if (key === undefined || value === undefined || value === null) break;
      const isData = "value" in (Object.getOwnPropertyDescriptor(value, key) ?? {});
      const isFixed = Object.isFrozen(value) && (isData || !(key in Object(value)));
      if (end === node && wholes.has(name) ? lets.has(key) : !isFixed) break;
      path += `${key.replace(/\W/g, (sign) => `_${sign.charCodeAt(0)}`)}$`;
      [end, value] = [outer, (value as Record<string, unknown>)[key]];
    }
    return [end, path, value];
  }

  for (const mention of mentionsIn(program)) {
    if (lets.has(mention.name) || filled.has(mention.name)) continue;
    const [end, name, value] = partAt(mention);
    if (end === mention.node) continue;
    if (!values.has(name)) {
      const literal = literalOf(value, held);
      if (literal === undefined) continue;
      text.prepend(`const ${name} = ${literal};`);
      values.set(name, value);
      if (isSent(name)) for (const part of contentsOf(value)) held.add(part);
    }
    overwrite(text, end, name);
  }
  return text.toString();
}

function isMade(get: () => unknown): boolean {
  try {
    get();
    return true;
  } catch {
    return false;
  }
}

/** Builds and loads the rules again, with each of the author's modules reporting as it runs. */
export async function settleModules(file: string, asked: Place[]): Promise<Map<string, Settled>> {
  const lets = new Set<string>();
  const parsed = new Map<string, [string, ESTree.Program, Loaded["targets"]]>();
  const watched: Node[] = [];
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
      for (const node of statements) {
        if ("declarations" in node && node.kind !== "const")
          for (const name of declaredBy(node)) lets.add(name);
      }
      // An import that only types mention may not exist.
      const code = statements.filter((node) => !("specifiers" in node));
      const used = new Set(code.flatMap((node) => [...namesIn(node)]));
      const imported = [...importsOf(statements).keys()].filter((name) => used.has(name));
      const names = [...imported, ...statements.flatMap(declaredBy), DEFAULT];
      const getters = names.map((name) => `["${name}", () => ${name}]`);
      const text = new RolldownMagicString(source);
      // Declarations, since a further statement would give those after it other random numbers.
      const call = (name: string, ...given: string[]): string =>
        `{} = [${HOST}.lend("${name}")(${given.join()})]`;
      for (const node of [...variables.map((each) => each.node), ...statements.filter(acts)]) {
        if (mentionsMaker(node) || !runs(node, isRunning)) continue;
        const [before, after] = [call("before"), call("after", String(watched.push(node) - 1))];
        const isListed = node.type === "VariableDeclarator";
        text.appendRight(node.start, isListed ? `${before}, ` : `;var ${before};`);
        text.appendLeft(node.end, isListed ? `, ${after}` : `;var ${after};`);
      }
      const begin = call("begin", JSON.stringify(id), `[${getters.join()}]`);
      text.prependLeft(program.body[0]?.start ?? 0, `var ${begin};`);
      const exported = variables.find((each) => each.names[0] === DEFAULT);
      if (exported) text.prependRight(exported.init!.start, ` ${DEFAULT} = `);
      return `${text.toString()}\n;var ${DEFAULT}, ${call("end", JSON.stringify(id))};`;
    },
  };
  const part = await buildServerPart(file, emptyGraph(), [], [reporting]);
  const labelOf = ({ id, name }: Place): string => `${id}:${name}`;
  const sent = new Set<string>();

  async function load(): Promise<(Loaded & { bindings: Binding[] })[]> {
    const held: Held = new Set();
    const modules: (Ended & Loaded)[] = [];
    const variables: (Place & { get: () => unknown })[] = [];
    let changes = new Map<Node, Place[]>();
    let watches: (Place & { hasChanged: () => boolean })[] = [];
    function begin(id: string, getters: [string, () => unknown][]): void {
      changes = new Map();
      for (const [name, get] of getters) variables.push({ id, name, get });
    }
    function before(): void {
      const sought = variables.filter((each) => sent.has(labelOf(each)) && isMade(each.get));
      watches = sought.map((each) => ({ ...each, hasChanged: watch(each.get) }));
    }
    function after(index: number): void {
      const own = [DEFAULT, ...declaredBy(watched[index])];
      const changed = watches.filter(({ name, hasChanged }) => !own.includes(name) && hasChanged());
      changes.set(watched[index], changed);
    }
    function end(id: string): void {
      const made = variables.filter((each) => each.id === id && isMade(each.get));
      const values = new Map(made.map(({ name, get }) => [name, get()]));
      const [source, program, targets] = parsed.get(id)!;
      const isSent = (name: string): boolean => sent.has(labelOf({ id, name }));
      modules.push(settle({ id, source, values, targets, isSent, changes }, program, held));
    }
    await evaluate(part, { begin, before, after, end });
    // Only now are the constants frozen.
    return modules.map((ended) => {
      const loaded = { ...ended, source: setApart(ended, held, lets, sent.size > 0) };
      return { ...loaded, bindings: bindingsOf(loaded, part.script) };
    });
  }

  // The first loading copies all data, and so shows what the view uses. Each further one leaves the
  // code in place of a copy if the browser would get the original too, since they must be one object.
  let used: Set<string> | undefined;
  for (;;) {
    const [before, modules] = [sent.size, await load()];
    const all = modules.flatMap(({ bindings }) => bindings);
    const demand = demandOf(all, asked);
    used ??= new Set(demand.used.map(labelOf));
    for (const each of demand.sent) sent.add(labelOf(each));
    if (sent.size > before) continue;
    const open = publicOf(all, (each) => used!.has(labelOf(each)));
    return new Map(modules.map(({ id, source, bindings }) => [id, { source, bindings, open }]));
  }
}
