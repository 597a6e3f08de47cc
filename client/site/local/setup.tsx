import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { isArena, type SeatRange } from "../../../rules/contract.ts";
import { messageOf } from "../../../rules/text/refusal.ts";
import { MAX_NAME_LENGTH } from "../../../match/text.ts";
import { connect } from "../../local/connection.ts";
import { storedCell, useCell } from "../data/cell.ts";
import { SeatToken } from "../match/seats.tsx";
import { GameOptions, optionsIn, rangeFor, takeDraft } from "../pages/game-options.tsx";
import { Help, Intro } from "../parts/game-parts.tsx";
import { Icon, IconButton } from "../parts/icon.tsx";
import { LevelChoice, levelIn } from "../parts/level.tsx";
import { brand } from "../shell/brand.ts";
import { useTitle } from "../shell/status.tsx";
import { namesOf, placeInWords } from "../text/wording.ts";
import { goTo, seat, type Playing } from "./party.ts";

interface Counts {
  people: number;
  bots: number;
}

const typedNames = storedCell("names", (stored) =>
  Array.isArray(stored) ? stored.map((name) => (typeof name === "string" ? name : "")) : [],
);

/** An arena seats its own. */
function addsBots({ info, game }: Playing): boolean {
  return info.bots !== undefined && !isArena(game.rules!);
}

/** As near to what was asked as the seats allow. A real-time game has one keyboard, and so one person. */
function fitted(playing: Playing, asked: Counts, { min, max }: SeatRange): Counts {
  const hasBot = addsBots(playing);
  const people = playing.info.realTime
    ? 1
    : Math.min(max, Math.max(asked.people, hasBot ? 1 : min));
  return { people, bots: hasBot ? Math.min(max - people, Math.max(asked.bots, min - people)) : 0 };
}

function Saved({ game }: Playing): VNode | null {
  const [saved] = connect().unfinished(game);
  if (!saved) return null;
  const { id, people } = saved;
  const who = people.length > 1 ? `${namesOf(people.map((name) => ({ name })))} have` : "You have";
  return (
    <p class="banner">
      {`${who} a match under way. A new one replaces it.`}
      <button class="button primary" onClick={() => goTo(id)}>
        Continue
      </button>
    </p>
  );
}

/** Who plays at this device, and with which options. `problem` says why the last match is gone. */
export function Setup({ problem, ...playing }: Playing & { problem?: string }): VNode {
  const { game } = playing;
  // Only a server has those of `--maps`.
  const info = { ...playing.info, maps: Object.keys(game.maps?.shipped ?? {}) };
  const [draft, setDraft] = useState(takeDraft);
  const [asked, setAsked] = useState(
    brand.standalone ? { people: 1, bots: info.bots ?? 0 } : { people: 2, bots: 0 },
  );
  const [refusal, setRefusal] = useState<string>();
  const typed = useCell(typedNames);
  const options = optionsIn(info, draft);
  const range = rangeFor(game, options) ?? info.seats;
  const { people, bots } = fitted(playing, asked, range);
  const names = Array.from({ length: people }, (_, at) => typed[at]?.trim() || `Player ${at + 1}`);
  const hasRoom = people + bots < range.max;
  useTitle(!brand.standalone && "Pass and play", info.title);
  useLayoutEffect(() => () => setRefusal(undefined), [draft, asked, typed]);

  function begin(event: Event): void {
    event.preventDefault();
    if (new Set(names).size < people) return setRefusal("Give each player a name of their own.");
    seat(playing, { people: names, bots, level: levelIn(info), options }).then(
      (id) => goTo(id),
      (error: unknown) => setRefusal(placeInWords(messageOf(error))),
    );
  }
  function rename(at: number, name: string): void {
    typedNames.set(
      Object.assign(
        Array.from(names, (_, each) => typed[each] ?? ""),
        { [at]: name },
      ),
    );
  }
  function remove(at: number): void {
    typedNames.set(typed.filter((_, each) => each !== at));
    setAsked({ people: people - 1, bots });
  }

  return (
    <div class="page game-page">
      <Intro game={info} />
      {problem && (
        <p class="banner" role="alert">
          {problem}
        </p>
      )}
      <Saved {...playing} />
      <div class="columns">
        <form class="panel new-match" onSubmit={begin}>
          <h2>{brand.standalone ? "New match" : "Pass and play"}</h2>
          <ol class="seats lineup" aria-label="Seats">
            {names.map((_, at) => (
              <li key={at}>
                <SeatToken seat={at} />
                <input
                  type="text"
                  aria-label={`Name of player ${at + 1}`}
                  placeholder={`Player ${at + 1}`}
                  maxLength={MAX_NAME_LENGTH}
                  value={typed[at] ?? ""}
                  onInput={(event) => rename(at, event.currentTarget.value)}
                />
                {fitted(playing, { people: people - 1, bots }, range).people < people && (
                  <IconButton
                    icon="close"
                    label={`Remove player ${at + 1}`}
                    onClick={() => remove(at)}
                  />
                )}
              </li>
            ))}
            {Array.from({ length: bots }, (_, at) => (
              <li key={`bot ${at}`}>
                <SeatToken seat={people + at} />
                <span class="who">Bot</span>
                {people + bots > range.min && (
                  <IconButton
                    icon="close"
                    label={`Remove bot ${at + 1}`}
                    onClick={() => setAsked({ people, bots: bots - 1 })}
                  />
                )}
              </li>
            ))}
          </ol>
          <div class="row">
            {!info.realTime && people < range.max && (
              <button
                type="button"
                class="button"
                onClick={() => setAsked({ people: people + 1, bots })}
              >
                <Icon name="person" />
                Add a player
              </button>
            )}
            {addsBots(playing) && hasRoom && (
              <button
                type="button"
                class="button"
                onClick={() => setAsked({ people, bots: bots + 1 })}
              >
                <Icon name="bot" />
                Add a bot
              </button>
            )}
          </div>
          <GameOptions game={info} draft={draft} onChange={setDraft} />
          <div class="starts stack">
            {refusal && (
              <p class="refusal" role="alert">
                {refusal}
              </p>
            )}
            <div class="row spread">
              {bots > 0 && <LevelChoice game={info} />}
              <button class="button primary">
                <Icon name="play" />
                Start
              </button>
            </div>
          </div>
        </form>
        <section class="stack">
          <h2>How to play</h2>
          <Help game={info} />
        </section>
      </div>
    </div>
  );
}
