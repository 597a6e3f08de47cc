import { z } from "zod";
import { tickMsOf, type TickRules } from "../contract.ts";

/** What a server and a predicting client both need to know of a game's input. It is plain data. */
export interface InputShape {
  tickMs: number;
  /** A number with a `scale` is rounded to whole parts of it. */
  numbers: { name: string; min: number; max: number; scale?: number }[];
  /** The declared defaults, and false for a boolean that needs a value and has none. */
  defaults: object;
  /** The fields that an input may lack. */
  optional: string[];
  /** The fields that take any number from −1 to 1, as the axis of a joystick does. */
  axes: string[];
}

/** A fraction keeps so many steps within its range, and so many decimals. */
const STEPS = 100_000;
const LEAST_DECIMALS = 4;

const shapes = new WeakMap<TickRules, InputShape>();

export function inputShapeOf(rules: TickRules): InputShape {
  if (!shapes.has(rules)) shapes.set(rules, readShape(rules));
  return shapes.get(rules)!;
}

/** Brings an input's numbers into their ranges, and rounds them. NaN counts as 0. */
export function clampInput(shape: InputShape, input: object): void {
  const values = input as Record<string, number | undefined>;
  for (const { name, min, max } of shape.numbers) {
    if (values[name] === undefined && shape.optional.includes(name)) continue;
    values[name] = Math.max(min, Math.min(max, values[name] || 0));
  }
  roundInput(shape, input);
}

export function roundInput({ numbers }: InputShape, input: object): void {
  const values = input as Record<string, number | undefined>;
  for (const { name, min, max, scale } of numbers) {
    const given = values[name];
    if (!scale || !given || Number.isInteger(given)) continue;
    values[name] = Math.max(min, Math.min(max, Math.round(given * scale) / scale));
  }
}

/** A mouse gives 16 digits, and the journal would keep them all. */
function scaleFor(range: number): number {
  return 10 ** Math.max(LEAST_DECIMALS, Math.ceil(Math.log10(STEPS / range)));
}

function readShape(rules: TickRules): InputShape {
  const { properties = {}, required = [] } = z.toJSONSchema(rules.input, {
    unrepresentable: "any",
  });
  const numbers = Object.entries(properties).flatMap(([name, field]) => {
    if (typeof field !== "object" || (field.type !== "number" && field.type !== "integer"))
      return [];
    const { minimum: min = -Number.MAX_VALUE, maximum: max = Number.MAX_VALUE } = field;
    const stepped = field.type === "integer" || field.multipleOf || field.enum;
    const scale = stepped || min === max ? undefined : scaleFor(max - min);
    return { name, min, max, scale, isAxis: !stepped && min === -1 && max === 1 };
  });
  const defaults = Object.entries(properties).flatMap(([name, field]) => {
    if (typeof field !== "object" || !required.includes(name)) return [];
    return [[name, field.default ?? (field.type === "boolean" ? false : undefined)]];
  });
  return {
    tickMs: tickMsOf(rules),
    defaults: Object.fromEntries(defaults) as object,
    numbers: numbers.map(({ name, min, max, scale }) => ({ name, min, max, scale })),
    optional: Object.keys(properties).filter((name) => !required.includes(name)),
    axes: numbers.filter(({ isAxis }) => isAxis).map(({ name }) => name),
  };
}
