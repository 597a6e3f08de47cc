import assert from "node:assert/strict";
import { runInNewContext } from "node:vm";
import { z } from "zod";
import { evaluate } from "../../server/loader/evaluate.ts";
import { buildBrowserPart } from "../../tools/build/browser-part.ts";
import { buildServerPart, emptyGraph } from "../../tools/build/server-part.ts";
import { adding, writeFiles } from "../support/game-files.ts";

const BETWEEN = "\n\0\n";
const VIEW = 'view: () => import("./view.ts"),';

/** All that a browser could fetch of a game whose rules use `ANSWER`. */
async function sent(above: string, view: string, { game = VIEW, rules = "", files = {} } = {}) {
  const source = adding("ANSWER.length", { above, game, rules });
  const file = writeFiles({ "game.ts": source, "view.ts": view, ...files });
  const graph = emptyGraph();
  const { games } = await evaluate(await buildServerPart(file, graph));
  return [...(await buildBrowserPart(file, games, graph, new Set())).files.values()].join(BETWEEN);
}

/** What the view among these files leaves in `globalThis.seen`. */
function seenBy(text: string) {
  const view = text.split(BETWEEN).find((file) => file.includes("globalThis.seen"))!;
  const script = view.replace(/import\{z as (\w+)\}from"[^"]+"/, "const $1 = zod");
  return runInNewContext(`${script}; seen`, { zod: z }) as unknown;
}

const PLAIN = 'const ANSWER = "harpsichord";';
const using = (names: string, from = "./game.ts") =>
  `import { ${names} } from "${from}"; export default { mount: () => [${names}] };`;

describe("the browser part of a build", function () {
  this.timeout(120_000);

  it("has no rules, unless they are said to be public or they predict", async () => {
    const view = 'import type { game } from "./game.ts"; export default { mount: () => "drawn" };';
    const text = await sent(PLAIN, view);
    assert.match(text, /drawn/);
    assert.doesNotMatch(text, /harpsichord|total|lent\/roomwright/);
    assert.match(await sent(PLAIN, view, { game: `${VIEW} publicRules: true` }), /total/);
    assert.match(await sent(PLAIN, view, { rules: "predict() {}" }), /total/);
  });

  it("has what the view imports from the game file, and nothing else of it", async () => {
    const above = `
      import raw from "./riddles.json"; import words from "words"; import { deck } from "./deck.ts";
      import { CELLS } from "./board.ts";
      const seen = new Map();
      const RIDDLES = raw.map((each) => each.toUpperCase()).concat(words, deck, CELLS, "harpsichord");
      const { 0: ANSWER, ...REST } = RIDDLES;
      export const [WIDTH, HEIGHT] = [7771, 6661];
      export const label = (cell: number) => (seen.set(cell, 1), "cell " + WIDTH * cell);
      export default z.enum(["sackbut"]);`;
    const files = {
      "riddles.json": '["harpsichord"]',
      "deck.ts": 'export const deck = []; for (const card of ["dulcimer"]) deck.push(card);',
      "board.ts": 'export const CELLS = []; for (const name of ["corner"]) CELLS.push(name);',
      "node_modules/words/index.js": 'module.exports = ["theorbo"]',
    };
    const view = `import { CELLS } from "./board.ts"; console.log(CELLS); ${using("HEIGHT, label")}`;
    const text = await sent(above, view, { files });
    for (const part of [/7771/, /6661/, /cell /, /corner/]) assert.match(text, part);
    assert.doesNotMatch(text, /harpsichord|dulcimer|theorbo|sackbut|total/);
  });

  it("has the values that a view imports, and not what they were made from", async () => {
    const above = `import { QUESTIONS } from "./data.ts";
      const ANSWER = [{ title: "Keys", answer: "harpsichord" }], COSTS = { low: 5551, high: "sackbut" };
      export const ROUNDS = ANSWER.length + QUESTIONS.length + 7769, TITLES = ANSWER.map((each) => each.title);
      const ACE = { rank: "ace" }, BASE = { rank: 0 }, NAMES = ["jack"], BONUS = { jack: 4441 };
      export const CARDS = { low: { cost: COSTS.low, play() {} }, top: ACE, high: { ...BASE, rank: 1, play() {} },
        rest: NAMES.map((name) => ({ name, play: () => BONUS[name] })) };
      export const { length: COUNT } = ANSWER, ODD = new Map([[COUNT, [-0, 2n, undefined]]]);`;
    const data = `export const COLOURS = ["red"], ASKED = [];
      export const QUESTIONS = [{ id: 0, ask: "Strings", answer: "dulcimer" }];
      QUESTIONS.forEach((q, i) => { q.id = i; });
      for (const { ask } of QUESTIONS) ASKED.push(ask);
      export default QUESTIONS.map(({ ask }) => ask + "?");`;
    const view = `import asks, { COLOURS, ASKED } from "./data.ts"; console.log(asks, COLOURS, ASKED);
      ${using("ROUNDS, TITLES, CARDS, COUNT, ODD")}`;
    const text = await sent(above, view, { files: { "data.ts": data } });
    for (const part of "7771 Keys 5551 ace 4441 red Strings? [-0,2n,".split(" "))
      assert.ok(text.includes(part), part);
    assert.doesNotMatch(text, /harpsichord|dulcimer|sackbut/);
  });

  it("treats a view's worker as it treats the view", async () => {
    const above = `${PLAIN} export const SIZE = [7771, Math.random()], square = (n: number) => n ** 2;`;
    const view = 'new Worker(new URL("./w.ts", import.meta.url), { type: "module" });';
    const files = {
      "w.ts": 'import { SIZE, square } from "./game.ts"; postMessage(SIZE.map(square));',
    };
    const text = await sent(above, view, { files });
    assert.match(text, /7771/);
    assert.doesNotMatch(text, /harpsichord|total/);
    const open = await sent(above, view, { files, game: `${VIEW} publicRules: true` });
    // The label of the generator from which the server draws too.
    for (const each of [text, open]) assert.match(each, /game\.ts:SIZE/);
    assert.doesNotMatch(open, /\*\* ?2|roomwrightRuntime/);
  });

  it("is refused if a view imports what the site does not lend", async () => {
    const view = `import { SIZE } from "./game.ts"; console.log(SIZE); ${using("h", "roomwright/client")}`;
    assert.match(await sent(`${PLAIN} export const SIZE = 1;`, view), /lent\/client/);
    await assert.rejects(sent(PLAIN, using("withNames", "roomwright/client")), /has no withNames/);
  });

  it("has what factories make for the view, with their own code", async () => {
    const above = `${PLAIN} import { card, Die } from "./kit.ts"; import * as kit from "./kit.ts";
      function questions() { return ["dulcimer"]; }
      const seconds = 5551, counter = (n: number) => (i: number) => i + " of " + n;
      export const INFO = { rounds: ANSWER.length + questions().length + 7759, seconds, label() {}, get long() { return seconds; } };
      export const label = counter(3), CARDS = ["jack"].map(card), DIE = new Die(6), size = () => kit.SIZE;
      export enum Pace { Slow = seconds }
      enum Hidden { Word = "sackbut" }`;
    const kit = `const BONUS = { jack: 4441 }; export const SIZE = [3331];
      export const card = (name: string, at: number) => ({ name, kind: "card", cost: 2 * at, play: () => BONUS[name] });
      export class Die { constructor(public sides: number) {} say() { return "rolled"; } }`;
    const files = { "kit.ts": kit, "all.ts": 'export * from "./game.ts";' };
    const text = await sent(above, using("INFO, label, CARDS, DIE, size, Pace", "./all.ts"), {
      files,
    });
    for (const part of "7771 5551 4441 3331 rolled".split(" "))
      assert.ok(text.includes(part), part);
    assert.doesNotMatch(text, /harpsichord|dulcimer|sackbut/);
  });

  it("has the fixed parts that code reads of a table, and what a shape is made with", async () => {
    const above = `import data from "./words.json"; import * as more from "./more.ts";
      const ANSWER = ["harpsichord"], WORD = "harpsichord", CONFIG = { seconds: 30, password: "dulcimer" };
      enum Ending { Good = "sackbut" }
      const count = (n: number) => () => n, LAST = ANSWER.length + 4, COLOURS = ["red"], state = { n: 1 };
      const showing = (unit: string) => () => CONFIG.seconds + unit;
      let level = state;
      export const progress = (n: number) => n + " of " + ANSWER.length, left = showing("s");
      export const isWord = (word: string) => data.allowed.includes(word), own = (CONFIG: string) => CONFIG.length;
      export const SIZES = [count(ANSWER.length), count(WORD.length), count(more.LIST.length), count(LAST)];
      export enum Rounds { All = ANSWER.length }
      export namespace Quiz { export const rounds = ANSWER.length; }
      const Colour = z.enum(COLOURS);
      export const Pick = z.object({ at: z.int().max(LAST), colour: Colour.optional() });
      export const PATTERN = new RegExp("^.{" + ANSWER[0].length + "}$"), ENDINGS = Object.keys(Ending).length;
      export const COUNTS = ANSWER.reduce((all, { length }) => ({ __proto__: null, [length]: 1 }), {});
      export const rise = () => ((level = { n: 2 }), level.n);`;
    const files = {
      "words.json": '{ "answers": ["theorbo"], "allowed": ["lute"] }',
      "more.ts": 'export const LIST = ["crumhorn"];',
    };
    const view = `import * as G from "./game.ts"; import { left, own, Pick } from "./game.ts";
      globalThis.seen = JSON.stringify([G.progress(0), left(), G.isWord("lute"), own("ab"), G.SIZES.map((size) => size()),
        G.Rounds.All, G.Quiz.rounds, [5, 6].map((at) => Pick.safeParse({ at, colour: "red" }).success),
        G.PATTERN.source, G.ENDINGS, G.COUNTS, G.rise()]);`;
    const text = await sent(above, view, { files });
    assert.doesNotMatch(text, /harpsichord|dulcimer|sackbut|theorbo|crumhorn/);
    const expected = '["0 of 1","30s",true,2,[1,11,1,5],1,1,[true,false],"^.{11}$",1,{"11":1},2]';
    assert.equal(seenBy(text), expected);
  });

  it("has copies of a table's objects, unless it has the table too", async () => {
    const above = `const ANSWER = [{ options: ["viol"], answer: "harpsichord" }];
      const CARDS = [{ is: "axe" }, { is: "dulcimer" }];
      export const PROMPTS = ANSWER.map(({ answer, ...rest }) => rest), FIRST = CARDS[0];
      export const DECK = [{ is: "ace" }, { is: "two" }], LOW = DECK.filter(({ is }) => is === "two");
      export const isTop = (card: object) => card === DECK[0];`;
    const view = `import { PROMPTS, FIRST, LOW, isTop } from "./game.ts"; import { cards } from "./far.ts";
      globalThis.seen = JSON.stringify([PROMPTS, FIRST, cards.indexOf(LOW[0]), isTop(cards[0])]);`;
    const files = { "far.ts": 'export { DECK as cards } from "./game.ts";' };
    const text = await sent(above, view, { files });
    assert.doesNotMatch(text, /harpsichord|dulcimer/);
    assert.equal(seenBy(text), '[[{"options":["viol"]}],{"is":"axe"},1,true]');
  });

  it("has a table of text that the view imports, or that is flat and only for its functions", async () => {
    const above = `${PLAIN} enum Suit { Hearts = "h" } const RANKS = "ace two".split(" "), STEPS = [{ x: 1 }];
      export const CARDS = [{ is: "axe" }], TITLES = [["Keys", "dulcimer"]].map(([title]) => title);
      const DECK = RANKS.map((rank) => ({ rank })), deal = () => [DECK, CARDS, STEPS, Suit.Hearts];
      export const say = (at: number) => [RANKS[at], CARDS[at].is, STEPS[at].x, Suit.Hearts, TITLES[at]].join();`;
    const view = 'import { CARDS, say } from "./game.ts"; globalThis.seen = say(0);';
    const text = await sent(above, view);
    assert.doesNotMatch(text, /harpsichord|dulcimer/);
    assert.equal(seenBy(text), "ace,axe,1,h,Keys");
  });

  const QUIZ = 'const ANSWER = [{ ask: "Keys", is: "harpsichord" }];';
  for (const [what, above] of Object.entries({
    "indexes it": `${QUIZ} export const X = (at: number) => ANSWER[at].ask;`,
    "is a method": `${QUIZ} export class X { asks() { return ANSWER.map(({ ask }) => ask); } }`,
    "searches a list that the rules read":
      'const ANSWER = ["harpsichord"]; export const X = (word: string) => ANSWER.includes(word);',
    "unpacks it":
      'const ANSWER = { length: 1, is: "harpsichord" }; export const X = () => { const { length } = ANSWER; return length; };',
    "has it as a cache that the rules have filled": `const CACHE = new Map(), ANSWER = X("harpsichord");
      export function X(word: string) { return CACHE.set(word, word.trim()).get(word); }`,
    "takes it from JSON":
      'import ANSWER from "./quiz.json"; export const X = (at: number) => ANSWER[at].ask;',
  })) {
    it(`is refused if a table of text would come along with a function that ${what}`, () => {
      const files = { "quiz.json": '[{ "ask": "Keys", "is": "harpsichord" }]' };
      const cause = /X at game\.ts:\d would bring all of (ANSWER|CACHE) along/;
      return assert.rejects(sent(above, using("X"), { files }), cause);
    });
  }

  it("has the tables that unused constants fill, in their own module or another", async () => {
    const above = `${PLAIN} import { role } from "./roles.ts";
      export const PASSED = [], MADE = [], WOLF = role("wolf"), SEER = role("seer");
      const put = (list: number[], n: number) => list.push(n), ONE = put(PASSED, 1);
      class Card { constructor() { MADE.push(this); } }
      class Bag { items = []; stow(item: number) { return this.items.push(item); } }
      export const BAG = new Bag(), FIRST = new Card(), STOWED = BAG.stow(2);`;
    const roles = "export const ROLES = {}, role = (id: string) => (ROLES[id] = { id });";
    const view = `import { BAG, MADE, PASSED, WOLF } from "./game.ts"; import { ROLES } from "./roles.ts";
      globalThis.seen = JSON.stringify([PASSED, MADE.length, BAG, Object.keys(ROLES), ROLES.wolf === WOLF]);`;
    const text = await sent(above, view, { files: { "roles.ts": roles } });
    assert.doesNotMatch(text, /harpsichord/);
    assert.equal(seenBy(text), '[[1],1,{"items":[2]},["wolf","seer"],true]');
  });

  it("has what a game file runs for the view as it loads, and none of its checks", async () => {
    const above = `${PLAIN} console.log(); z.string().parse(ANSWER);
      if (z.int().safeParse(ANSWER).success) throw new Error("dulcimer");
      const LATER = [ANSWER].map(() => () => "await");
      let nextId = 0;
      export const DECK = ["a", "b"].map((is) => ({ id: nextId++, is })), RIGGED = [DECK[0], ANSWER];
      export const TOP = DECK[1], MOVES = {};
      function move(name: string, play: () => number) { MOVES[name] = play; }
      move("hop", () => 3);
      export const IDS = Object.keys(MOVES);
      export class Hex { static ZERO = new Hex(); static count = IDS.push("hex"); }`;
    const view = `import { DECK, Hex, IDS, MOVES, TOP } from "./game.ts";
      globalThis.seen = [DECK.indexOf(TOP), TOP.id, MOVES.hop(), Hex.ZERO instanceof Hex, Hex.count, IDS].join();`;
    const text = await sent(above, view);
    assert.doesNotMatch(text, /harpsichord|dulcimer/);
    assert.equal(seenBy(text), "1,1,3,true,2,hop,hex");
  });

  const LIST = 'const ANSWER = ["harpsichord"];';
  for (const [what, above] of Object.entries({
    "a factory's argument": `${LIST} export const X = count(ANSWER);`,
    "a string": `${PLAIN} export const X = [count(ANSWER.indexOf("h"))];`,
    "a number that is reduced": "const ANSWER = 7771; export const X = count(Math.sign(ANSWER));",
    "a fixed part that is reduced":
      'const ANSWER = { word: "harpsichord" }; export const X = count(ANSWER.word.indexOf("h"));',
    "a function's result":
      'function ANSWER() { return ["harpsichord"]; } export const X = count(ANSWER().length);',
    "an enum": `${LIST} export enum X { Rounds = ANSWER.join().length }`,
    "a namespace": `${LIST} export namespace X { export const rounds = ANSWER.join().length; }`,
    "a pattern": 'export const [ANSWER, X] = ["harpsichord", () => 1];',
    "an object's keys":
      "const ANSWER = { harpsichord: 0 }; export const X = count(Object.keys(ANSWER).length);",
    "another module":
      'import * as data from "./data.ts"; const ANSWER = ""; export const X = count(data.ANSWER.join().length);',
    "a local of its name": `${LIST} const left = (ANSWER: number) => () => ANSWER;
      export const X = [left(ANSWER.join().length), () => { for (const ANSWER of [1]) return ANSWER; }];`,
  })) {
    it(`is refused if a secret would come along by ${what}`, () => {
      const counting = `const count = (n: number) => () => n; ${above}`;
      const files = { "data.ts": `export ${LIST}` };
      return assert.rejects(
        sent(counting, using("X"), { files }),
        /import { X }[^]*all of (data\.)?ANSWER(\.word)? along/,
      );
    });
  }

  const REFUSED: [string, string, string, RegExp, object?][] = [
    [
      "imports the game",
      PLAIN,
      using("game"),
      /view\.ts:1: import { game } from[^]*needs the rules of game\.ts/,
    ],
    [
      "imports a function that uses the rules",
      `${PLAIN} export const seats = () => game.rules.setup();`,
      using("seats"),
      /import { seats }[^]*needs the rules/,
    ],
    [
      "imports one part of a table twice, of which copies would be two objects",
      'const ANSWER = [{ is: "viol" }, { is: "harpsichord" }]; export const FIRST = ANSWER[0], SOME = ANSWER.slice(0, 1);',
      using("FIRST, SOME"),
      /import { FIRST, SOME }[^]*SOME at game\.ts:3 would bring all of ANSWER along/,
    ],
    [
      "imports a whole module, and has a variable with the name of a table",
      `export ${LIST} export const X = z.int().max(ANSWER.join().length);`,
      'import * as G from "./game.ts"; const ANSWER = [1]; export default [G.X, ANSWER];',
      /X at game\.ts:3 would bring all of ANSWER along/,
    ],
    [
      "imports a table only for its type",
      `export ${QUIZ} export const X = (at: number) => ANSWER[at].ask;`,
      'import { ANSWER, X } from "./game.ts"; export default X(0) as (typeof ANSWER)[0]["ask"];',
      /X at game\.ts:3 would bring all of ANSWER along/,
    ],
    [
      "imports from a module whose statement needs another table",
      'import { ANSWER } from "./data.ts";',
      using("COLOURS", "./data.ts"),
      /import { COLOURS }[^]*data\.ts:2 would bring all of ANSWER along/,
      {
        files: {
          "data.ts":
            'export const COLOURS = ["red"], ANSWER = [{ is: "harpsichord" }];\nfor (const each of ANSWER) each.check = () => true;',
        },
      },
    ],
    [
      "imports from a module whose class needs another table",
      'import { ANSWER } from "./data.ts";',
      using("COLOURS", "./data.ts"),
      /data\.ts:2 would bring all of ANSWER along/,
      {
        files: {
          "data.ts":
            'export const COLOURS = ["red"], ANSWER = ["harpsichord"];\nexport class Quiz { static asks = ANSWER.map(String); }',
        },
      },
    ],
    [
      "imports from a game file that fills a table with functions as it loads",
      'export const WIDTH = [7];\nconst ANSWER = [];\nANSWER.push(() => "harpsichord");',
      using("WIDTH"),
      /import { WIDTH }[^]*game\.ts:5 would bring all of ANSWER along/,
    ],
    [
      "would bring along a module that runs for the rules",
      'import "./more.ts"; import { ANSWER } from "./all.ts"; export const WIDTH = [7];',
      using("WIDTH"),
      /import { WIDTH }[^]*more\.ts:1 would run with it/,
      {
        files: {
          "all.ts": "export const ANSWER = [];",
          "more.ts": 'import { ANSWER } from "./all.ts"; ANSWER.push("harpsichord".indexOf("h"));',
        },
      },
    ],
    [
      "has a pattern of addresses that finds the game file",
      PLAIN,
      "export default (name: string) => new URL(`./${name}`, import.meta.url);",
      /would publish game\.ts as a file/,
    ],
    [
      "has the address of the rules' data",
      'import ANSWER from "./answer.json";',
      'export default new URL("./answer.json", import.meta.url);',
      /would publish answer\.json as a file/,
      { files: { "answer.json": '"harpsichord"' } },
    ],
    [
      "is written into the game",
      PLAIN,
      "",
      /cannot be told from its rules/,
      { game: "view: async () => ({ default: { mount() {} } })" },
    ],
    [
      "shares its file with a public game",
      `${PLAIN} export const open = defineGame({ name: "open", publicRules: true, rules: turnRules({
        seats: 1, move: z.int(), setup: () => ({}), shared: () => ({}), play() {}, next: () => ({ wait: [0] }) }) });`,
      "export default {}",
      /"open" are public, and would take those of "adding" with them/,
    ],
  ];
  for (const [what, above, view, cause, more] of REFUSED) {
    it(`is refused, with the cause, if a private game's view ${what}`, () =>
      assert.rejects(sent(above, view, more), cause));
  }
});
