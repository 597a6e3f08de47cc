import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Page, ShownMatch } from "../../view/match.ts";
import { Clock, needsClock } from "../match/clocks.tsx";
import { awaitedSeats } from "../match/seats.tsx";
import { UndoButton } from "../match/undo.tsx";
import { namesOf } from "../text/wording.ts";
import { Choices, FreeAnswer, Moves, type Answering } from "./answers.tsx";
import { inWords, keyInWords } from "./words.ts";

function titleOf(match: ShownMatch): string {
  const { question, seats } = match;
  if (question) return question.title ?? keyInWords(question.name);
  if (match.canMove) return "Your move";
  const awaited = awaitedSeats(match).map((seat) => seats[seat]);
  return awaited.length > 0 ? `Waiting for ${namesOf(awaited)}` : "Waiting";
}

/** What the seat is asked, and the means to answer. A replay shows it and takes no answer. */
export function Prompt({ match, page }: { match: ShownMatch; page: Page }): VNode | null {
  const { question, live, canMove } = match;
  const [refusal, setRefusal] = useState("");
  const [answered, setAnswered] = useState(0);
  const asked = JSON.stringify(question);
  const title = titleOf(match);
  useLayoutEffect(() => {
    setRefusal("");
    if (question && live) page.announce(title);
  }, [asked, canMove]);
  if (match.phase !== "playing" || match.inputs || (!live && !question)) return null;

  async function send(move: unknown, words: string): Promise<void> {
    const refused = await match.move(move as never);
    if (refused === undefined) {
      setRefusal("");
      setAnswered((count) => count + 1);
      if (!match.question) page.announce(`You played ${words}.`);
    } else if (match.canMove) setRefusal(refused);
    else page.toast(refused);
  }
  const answering: Answering = { send: (...move) => void send(...move), refuse: setRefusal };

  const moves = question ? [] : (match.moves() as unknown[]);
  const labels = question?.labels ?? question?.choices?.map((choice) => inWords(choice)) ?? [];
  const pass = question?.canPass && (
    <button type="button" class="button" onClick={() => void send({ pass: true }, "a pass")}>
      Pass
    </button>
  );
  return (
    <section class="prompt" aria-label="Your move" data-asked={canMove || !!question || undefined}>
      <header>
        <h2>{title}</h2>
        {canMove && (needsClock(match) || match.awaited === "anyone") && <Clock match={match} />}
        {match.takeback?.undo && <UndoButton match={match} />}
      </header>
      {/* The key clears what was picked or typed, also when the same question comes again. */}
      <fieldset
        key={question && `${answered} ${asked}`}
        disabled={!live}
        onInput={() => setRefusal("")}
      >
        {question?.shape && (
          <FreeAnswer {...answering} shape={question.shape}>
            {pass}
          </FreeAnswer>
        )}
        {question?.choices && (
          <Choices {...answering} question={question} labels={labels}>
            {pass}
          </Choices>
        )}
        {!question && (canMove || moves.length > 0) && <Moves {...answering} moves={moves} />}
      </fieldset>
      {refusal && (
        <p class="refusal" role="alert">
          {refusal}
        </p>
      )}
    </section>
  );
}
