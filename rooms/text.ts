import { z } from "zod";
import { UNPRINTABLE } from "../rules/refusal.ts";

export const MAX_NAME_LENGTH = 50;
const MAX_TABLE_BYTES = 255;
const MAX_CHAT_LENGTH = 500;

const line = z
  .string()
  .trim()
  .refine((text) => !UNPRINTABLE.test(text), "it cannot hold control characters");

export const nameShape: z.ZodType<string> = line
  .min(1, "it cannot be empty")
  .max(MAX_NAME_LENGTH, `it can have at most ${MAX_NAME_LENGTH} characters`);

export const tableShape: z.ZodType<string> = line.refine(
  (text) => Buffer.byteLength(text) <= MAX_TABLE_BYTES,
  `it can have at most ${MAX_TABLE_BYTES} bytes`,
);

export const chatShape: z.ZodType<string> = z
  .string()
  .trim()
  .min(1, "it cannot be empty")
  .max(MAX_CHAT_LENGTH, `it can have at most ${MAX_CHAT_LENGTH} characters`);
