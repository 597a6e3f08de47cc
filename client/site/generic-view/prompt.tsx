import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { followAskings, isReconnecting, type Asking } from "../../view/asking.ts";
import type { Page, ShownMatch } from "../../view/match.ts";
import { TimeLeft, needsClock } from "../match/clocks.tsx";
import { awaitedSeats } from "../match/seats.tsx";
import { UndoButton } from "../match/undo.tsx";
import { namesOf } from "../text/wording.ts";
import { Choices, FreeAnswer, Moves, type Answering } from "./answers.tsx";
import { Scroller } from "./scroller.tsx";
import { keyInWords } from "./words.ts";

interface Props {
  match: ShownMatch;
  page: Page;
}

function waitingFor(match: ShownMatch): string {
  const awaited = awaitedSeats(match).map((seat) => match.seats[seat]);
  return awaited.length > 0 ? `Waiting for ${namesOf(awaited)}` : "Waiting";
}

function titleOf({ title, name }: Asking["question"]): string {
  return title ?? keyInWords(name);
}

/** The means to answer one asking or, with none, to make a move. What is entered lasts as it does. */
function Answer(props: Props & { asking?: Asking; moves: unknown[] }): VNode {
  const { match, page, asking, moves } = props;
  const [refusal, setRefusal] = useState("");
  const [accepted, setAccepted] = useState(0);
  const isShown = useRef(true);
  useLayoutEffect(() => () => void (isShown.current = false), []);

  async function play(move: unknown, words: string): Promise<void> {
    const refused = await match.move(move as never);
    if (refused === undefined) {
      setRefusal("");
      if (asking) setAccepted((count) => count + 1);
      if (!match.question) page.announce(`You played ${words}.`);
    } else if (isShown.current) setRefusal(refused);
    else page.toast(refused);
  }
  const answering: Answering = {
    send: (given, words) => void play(asking ? asking.moveFor(given) : given, words),
    refuse: setRefusal,
  };
  const question = asking?.question;
  const pass = question?.canPass && (
    <button type="button" class="button" onClick={() => void play({ pass: true }, "a pass")}>
      Pass
    </button>
  );
  const title = question && titleOf(question);
  const isButton = question && !question.shape && !question.choices;
  return (
    <fieldset
      key={accepted}
      class={isButton ? "plain" : undefined}
      disabled={!match.live}
      onInput={() => setRefusal("")}
    >
      {asking?.isAction && !isButton && <legend>{title}</legend>}
      {isButton && (
        <button class="button" onClick={() => answering.send(undefined, title!)}>
          {title}
        </button>
      )}
      {question?.shape && (
        <FreeAnswer {...answering} shape={question.shape}>
          {pass}
        </FreeAnswer>
      )}
      {question?.choices && (
        <Choices {...answering} question={question}>
          {pass}
        </Choices>
      )}
      {!question && <Moves {...answering} moves={moves} />}
      {refusal && (
        <p class="refusal" role="alert">
          {refusal}
        </p>
      )}
    </fieldset>
  );
}

/** What the seat is asked, and the means to answer. A replay shows it and takes no answer. */
export function Prompt({ match, page }: Props): VNode | null {
  const askings = useMemo(() => followAskings(match), [match])();
  const offer = useRef({ canMove: false, moves: [] as unknown[] });
  if (!isReconnecting(match)) {
    offer.current = { canMove: match.canMove, moves: askings.length > 0 ? [] : match.moves() };
  }
  const { canMove, moves } = offer.current;
  const [first] = askings as (Asking | undefined)[];
  const asked = first && !first.isAction ? titleOf(first.question) : undefined;
  useLayoutEffect(() => {
    if (asked && match.live) page.announce(asked);
  }, [first?.key]);
  if (match.phase !== "playing" || match.inputs || (!match.live && !first)) return null;

  const shared = { match, page, moves };
  return (
    <section class="prompt" aria-label="Your move" data-asked={canMove || !!first || undefined}>
      <header>
        <h2>{asked ?? (canMove ? "Your move" : waitingFor(match))}</h2>
        {canMove && (needsClock(match) || match.awaited === "anyone") && <TimeLeft match={match} />}
        {match.takeback?.undo && <UndoButton match={match} />}
      </header>
      {(first || canMove || moves.length > 0) && (
        <Scroller label="Answers">
          {askings.map((asking) => (
            <Answer key={asking.key} {...shared} asking={asking} />
          ))}
          {!first && <Answer {...shared} />}
        </Scroller>
      )}
    </section>
  );
}
