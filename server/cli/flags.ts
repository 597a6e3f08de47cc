import { delimiter } from "node:path";
import { InvalidArgumentError, type Command } from "commander";
import { isRecord } from "../../rules/data.ts";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export const portNumber = wholeNumber(0, 65_535);

export function siteRoot(text: string): string {
  const url = URL.canParse(text) ? new URL(text.replace(/^ws/i, "http")) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InvalidArgumentError("Give an address such as http://127.0.0.1:2567.");
  }
  return url.origin + url.pathname.replace(/\/?$/, "/");
}

export function jsonObject(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    if (isRecord(value)) return value;
  } catch {
    // Refused below, like any other text that is not an object.
  }
  throw new InvalidArgumentError(`Give a JSON object, such as '{"size":5}'.`);
}

/** For a flag that may be given several times. */
export function another(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/**
 * Fills in each flag that was not given from its variable: `--admin-port` from
 * `ROOMWRIGHT_ADMIN_PORT`. A repeatable flag takes a list with commas between its items.
 */
export function readEnvironment(command: Command, env = process.env): void {
  for (const option of command.options) {
    const key = option.attributeName();
    if (command.getOptionValueSource(key) === "cli") continue;
    const own = `ROOMWRIGHT_${option.long!.slice(2).replaceAll("-", "_").toUpperCase()}`;
    const name = key === "port" && !env[own] ? "PORT" : own;
    const text = env[name];
    if (!text) continue;
    try {
      let value: unknown = text;
      if (!option.required) value = isYes(text) !== option.negate;
      else if (option.parseArg === another) value = text.split(key === "game" ? PATH_LIST : ",");
      else if (option.parseArg) value = option.parseArg(text, undefined);
      command.setOptionValueWithSource(key, value, "env");
    } catch (error) {
      throw new Refusal(`${name} is "${text}". ${messageOf(error)}`);
    }
  }
}

const PATH_LIST = new RegExp(`[,${delimiter}]`);

function isYes(text: string): boolean {
  if (/^(1|true|yes|on)$/i.test(text)) return true;
  if (/^(0|false|no|off)$/i.test(text)) return false;
  throw new Error("Give 1 or 0.");
}

/** A word as a shell must be given it. */
export function shellWord(word: string): string {
  return /^[\w./:@=,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
