import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { decodeText } from "../../../rules/text/text-file.ts";
import { valueInWords, type OptionSchema } from "../text/options.ts";
import { capitalized } from "../text/wording.ts";

/** A range of whole numbers up to this long is a list to choose from. */
const MAX_LISTED_NUMBERS = 12;
const MAX_UPLOAD_BYTES = 1_000_000;

interface FieldProps {
  schema: OptionSchema & { title: string };
  /** What to choose from, where the schema does not say. */
  choices?: unknown[];
  value: unknown;
  /** Undefined leaves the option to its default. */
  onChange(value: unknown): void;
}

interface InputProps extends FieldProps {
  attributes: { id: string; "aria-describedby"?: string };
}

function variantsOf(schema: OptionSchema): OptionSchema[] {
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  return (schema.anyOf ?? schema.oneOf)?.flatMap(variantsOf) ?? [schema];
}

export function isNullable(schema: OptionSchema): boolean {
  return variantsOf(schema).some((each) => each.type === "null" || each.enum?.includes(null));
}

/** Every value that the option can take, if they are few. */
function valuesOf(schema: OptionSchema): unknown[] | undefined {
  const lists = variantsOf(schema).map((variant) => {
    const { type, minimum = -Infinity, maximum = Infinity, multipleOf } = variant;
    if (variant.enum) return variant.enum;
    if ("const" in variant) return [variant.const];
    if (type === "null") return [null];
    const length = maximum - minimum + 1;
    if (type !== "integer" || multipleOf || length > MAX_LISTED_NUMBERS) return undefined;
    return Array.from({ length }, (_, i) => minimum + i);
  });
  return lists.includes(undefined) ? undefined : lists.flat();
}

function labelOf({ labels = {} }: OptionSchema, choice: unknown): string {
  const words = valueInWords(choice ?? null);
  return Object.hasOwn(labels, words) ? labels[words] : capitalized(words) || "None";
}

function Choice({ attributes, schema, choices = [], value, onChange }: InputProps): VNode {
  // Null and no value both read "None", so they share a line.
  const placeIn = (list: unknown[], wanted: unknown): number =>
    list.findIndex((choice) => (choice ?? null) === (wanted ?? null));
  const all = placeIn(choices, schema.default) >= 0 ? choices : [schema.default, ...choices];
  return (
    <select
      {...attributes}
      value={placeIn(all, value)}
      onChange={(event) => onChange(all[event.currentTarget.selectedIndex])}
    >
      {all.map((choice, index) => (
        <option value={index}>{labelOf(schema, choice)}</option>
      ))}
    </select>
  );
}

function LongText({ attributes, schema, value, onChange }: InputProps): VNode {
  const [refusal, setRefusal] = useState("");
  async function upload(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (!file) return;
    const bytes =
      file.size > MAX_UPLOAD_BYTES ? undefined : await file.arrayBuffer().catch(() => undefined);
    const text = bytes && decodeText(new Uint8Array(bytes));
    // So that choosing the same file again, after editing it, is a change.
    input.value = "";
    if (text === undefined) setRefusal(`${file.name} cannot be read, or is over 1 MB.`);
    else if (text.trim() === "") setRefusal(`${file.name} is empty, so nothing has changed.`);
    else change(text);
  }
  function change(text: string): void {
    setRefusal("");
    onChange(text || undefined);
  }
  const { maxLength = Infinity } = schema;
  const excess = typeof value === "string" && value.length > maxLength;
  return (
    <>
      <textarea
        {...attributes}
        rows={4}
        wrap="off"
        spellcheck={false}
        placeholder="Paste here"
        value={typeof value === "string" ? value : ""}
        onInput={(event) => change(event.currentTarget.value)}
      />
      <input
        type="file"
        aria-label={`Upload: ${schema.title}`}
        onChange={(event) => void upload(event.currentTarget)}
      />
      {(refusal || excess) && (
        <p class="refusal" role="alert">
          {refusal || `This is too long. It can have ${maxLength} characters.`}
        </p>
      )}
    </>
  );
}

/** HTML counts steps from `min` and a schema from 0, so `min` has to be a step itself. */
function firstStep(minimum: number | undefined, step: number | "any"): number | undefined {
  // Zod gives this bound to an integer that has none.
  if (minimum === undefined || minimum <= Number.MIN_SAFE_INTEGER) return undefined;
  if (step === "any") return minimum;
  const rounded = (number: number): number => Number(number.toPrecision(15));
  return rounded(Math.ceil(rounded(minimum / step)) * step);
}

/** A number, a line of text, or anything else as JSON. The field keeps what is typed. */
function Typed({ attributes, schema, value, onChange }: InputProps): VNode {
  const nullable = isNullable(schema);
  const kinds = variantsOf(schema).filter(({ type }) => type !== "null");
  const { type, minimum, maximum, multipleOf } =
    kinds.length === 1 ? kinds[0] : ({} as OptionSchema);
  const numeric = type === "integer" || type === "number";
  const [text, setText] = useState(() => {
    if (value === undefined || value === null) return "";
    return type === "string" ? (value as string) : JSON.stringify(value);
  });

  function onInput(input: HTMLInputElement): void {
    setText(input.value);
    input.setCustomValidity("");
    if (input.value === "") return onChange(nullable ? null : undefined);
    if (type === "string") return onChange(input.value);
    try {
      onChange(numeric ? input.valueAsNumber : JSON.parse(input.value));
    } catch {
      input.setCustomValidity("Write this option as JSON.");
    }
  }

  const shared = {
    ...attributes,
    placeholder: nullable ? "None" : undefined,
    value: text,
    onInput: (event: Event) => onInput(event.currentTarget as HTMLInputElement),
  };
  if (!numeric) return <input {...shared} maxLength={schema.maxLength} />;
  const step = multipleOf ?? (type === "integer" ? 1 : "any");
  return (
    <input type="number" {...shared} min={firstStep(minimum, step)} max={maximum} step={step} />
  );
}

/** One option of a game, drawn from its JSON Schema. */
export function OptionField(props: FieldProps): VNode {
  const { schema, value, onChange } = props;
  const id = useId();
  const attributes = { id, "aria-describedby": schema.description && `${id}-hint` };
  const label = <label for={id}>{schema.title}</label>;
  const hint = schema.description && <small id={`${id}-hint`}>{schema.description}</small>;
  if (schema.type === "boolean") {
    return (
      <div class="field tick">
        <input
          {...attributes}
          type="checkbox"
          checked={value === true}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
        {label}
        {hint}
      </div>
    );
  }
  const choices = props.choices ?? valuesOf(schema);
  const Input = schema.format === "textarea" ? LongText : choices ? Choice : Typed;
  return (
    <div class={Input === LongText ? "field long" : "field"}>
      {label}
      <Input {...props} attributes={attributes} choices={choices} />
      {hint}
    </div>
  );
}
