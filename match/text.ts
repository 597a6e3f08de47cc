import { z } from "zod";
import { UNPRINTABLE } from "../rules/text/printable.ts";

export const MAX_NAME_LENGTH = 50;
const MAX_TABLE_BYTES = 255;
const MAX_CHAT_LENGTH = 500;

/**
 * A character that shows by itself. Joiners, accents and variation selectors belong in real names,
 * but only beside one of these. The last three are blanks that Unicode counts as symbols.
 */
const VISIBLE = /[^\p{Default_Ignorable_Code_Point}\p{Z}\p{Cc}\p{Cf}\p{M}\u2800\ufffc\u{1d159}]/u;

export function isVisible(text: string): boolean {
  return VISIBLE.test(text);
}

/** For what a player types, and so reads the refusal of. */
function says(error: string): { error: string; params: object } {
  return { error, params: { forPlayers: true } };
}

function line(what: string): z.ZodString {
  return z
    .string()
    .trim()
    .refine((text) => !UNPRINTABLE.test(text), says(`${what} cannot hold control characters.`));
}

export const nameShape: z.ZodType<string> = line("A name")
  .refine((text) => text !== "", says("Enter a name."))
  .refine(isVisible, says("Enter a name that others can see."))
  .refine(
    (text) => text.length <= MAX_NAME_LENGTH,
    says(`A name can have at most ${MAX_NAME_LENGTH} characters.`),
  );

export const tableShape: z.ZodType<string> = line("A table's name")
  .refine((text) => text === "" || isVisible(text), says("Enter a table name that others can see."))
  .refine(
    (text) => new TextEncoder().encode(text).length <= MAX_TABLE_BYTES,
    `it can have at most ${MAX_TABLE_BYTES} bytes`,
  );

export const chatShape: z.ZodType<string> = line("A message")
  .min(1, "it cannot be empty")
  .refine(
    (text) => text.length <= MAX_CHAT_LENGTH,
    says(`A message can have at most ${MAX_CHAT_LENGTH} characters.`),
  );
