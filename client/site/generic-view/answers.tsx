// The ways to answer: one choice, several, a form, and the moves of turn rules.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Question } from "../../../rules/flow/question.ts";
import { countOf } from "../../view/asking.ts";
import { isNullable, OptionField } from "../pages/option-field.tsx";
import type { OptionSchema } from "../text/options.ts";
import { inWords, keyInWords } from "./words.ts";

/** Of more choices than this, a search shows the ones that are wanted. */
const MAX_BUTTONS = 300;

export interface Answering {
  /** Gives an answer or a move, which `words` name for a screen reader. */
  send(given: unknown, words: string): void;
  refuse(text: string): void;
}

interface ButtonsProps {
  labels: readonly string[];
  /** For a pick of several. */
  picked?: number[];
  onPress(index: number): void;
}

function Buttons({ labels, picked, onPress }: ButtonsProps): VNode {
  const [search, setSearch] = useState("");
  const isSearchable = labels.length > MAX_BUTTONS;
  const wanted = isSearchable ? search.trim().toLowerCase() : "";
  const found = [...labels.keys()].filter(
    (index) => labels[index].toLowerCase().includes(wanted) || picked?.includes(index),
  );
  const isBrief = labels.every((label) => label.length <= 4);
  return (
    <>
      {isSearchable && (
        <input
          type="search"
          value={search}
          aria-label="Search the choices"
          placeholder={`Search ${labels.length} choices`}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <div class={isBrief ? "choices brief" : "choices"}>
        {found.slice(0, MAX_BUTTONS).map((index) => (
          <button
            key={index}
            class="button"
            aria-pressed={picked?.includes(index)}
            onClick={() => onPress(index)}
          >
            {labels[index]}
          </button>
        ))}
      </div>
    </>
  );
}

interface ChoicesProps extends Answering {
  question: Question;
  /** The buttons that stand beside the one that sends. */
  children: ComponentChildren;
}

export function Choices({ question, send, children }: ChoicesProps): VNode {
  const { choices = [], labels = choices.map((choice) => inWords(choice)) } = question;
  const count = countOf(question);
  const [picked, setPicked] = useState<number[]>([]);
  function press(index: number): void {
    if (!count) send(choices[index], labels[index]);
    else if (picked.includes(index)) setPicked(picked.filter((other) => other !== index));
    // One too many takes the place of the oldest.
    else setPicked([...picked, index].slice(picked.length < count.most ? 0 : 1));
  }
  function confirm(): void {
    const answer = picked.map((index) => choices[index]);
    send(answer, picked.map((index) => labels[index]).join(", ") || "none");
  }
  const missing = (count?.least ?? 0) - picked.length;
  return (
    <>
      <Buttons labels={labels} picked={count && picked} onPress={press} />
      <div class="row spread">
        {count && (
          <button class="button primary" disabled={missing > 0} onClick={confirm}>
            {missing > 0 ? `Pick ${missing} more` : "Confirm"}
          </button>
        )}
        {children}
      </div>
    </>
  );
}

type Shape = OptionSchema & { properties?: Record<string, OptionSchema>; required?: string[] };

/** What a field that was left alone stands for. */
function blankOf(schema: OptionSchema & { minLength?: number }, isRequired: boolean): unknown {
  if (schema.default !== undefined || !isRequired) return schema.default;
  if (isNullable(schema)) return null;
  if (schema.type === "boolean") return false;
  const isText = schema.type === "string" && !schema.enum && !schema.minLength;
  return isText ? "" : undefined;
}

/** A field for each property of an object, or one field for any other shape. */
export function FreeAnswer(
  props: Answering & { shape: Shape; children: ComponentChildren },
): VNode {
  const { shape, send, refuse, children } = props;
  const [entered, setEntered] = useState(new Map<string, unknown>());
  const fields = Object.entries(shape.properties ?? { answer: shape }).map(([key, schema]) => {
    const isRequired = !shape.properties || (shape.required ?? []).includes(key);
    // A text that has been cleared is not its default.
    const isCleared = entered.has(key) && schema.type === "string" && schema.default !== undefined;
    const blank = isCleared ? "" : blankOf(schema, isRequired);
    const value = entered.get(key) === undefined ? blank : entered.get(key);
    return { key, schema: { title: keyInWords(key), ...schema }, value, isRequired };
  });
  function submit(event: Event): void {
    event.preventDefault();
    const missing = fields.find(({ value, isRequired }) => isRequired && value === undefined);
    if (missing) return refuse(`Fill in “${missing.schema.title}”.`);
    const given = fields.filter(({ value }) => value !== undefined);
    const values = Object.fromEntries(given.map(({ key, value }) => [key, value]));
    const answer = shape.properties ? values : values.answer;
    send(answer, inWords(answer));
  }
  return (
    <form onSubmit={submit}>
      <div class="form-fields">
        {fields.map(({ key, schema, value }) => (
          <OptionField
            key={key}
            schema={schema}
            value={value}
            onChange={(next) => setEntered((all) => new Map(all).set(key, next))}
          />
        ))}
      </div>
      <div class="row spread">
        <button class="button primary">Submit</button>
        {children}
      </div>
    </form>
  );
}

/** Rules that do not list their moves take one that is typed. */
export function Moves({ moves, send, refuse }: Answering & { moves: unknown[] }): VNode {
  const [typed, setTyped] = useState("");
  const labels = moves.map((move) => inWords(move) || "Play");
  function sendTyped(event: Event): void {
    event.preventDefault();
    try {
      send(JSON.parse(typed), typed);
    } catch {
      refuse('Write the move as JSON, such as {"column": 3}.');
    }
  }
  if (moves.length > 0) {
    return <Buttons labels={labels} onPress={(index) => send(moves[index], labels[index])} />;
  }
  return (
    <form class="joined" onSubmit={sendTyped}>
      <input
        aria-label="A move, as JSON"
        placeholder="A move, as JSON"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button class="button primary">Play</button>
    </form>
  );
}
