import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortName } from "../../../rules/text/short-name.ts";
import type { BrowserGame } from "../match/browser-game.ts";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import { api } from "../data/api.ts";
import { asGuest } from "../identity/identity.ts";
import { Dialog } from "../parts/dialog.tsx";
import { LevelChoice, levelIn } from "../parts/level.tsx";
import { navigate } from "../shell/router.ts";
import { momentText } from "./controls.tsx";
import type { ShownReplay } from "./shown-replay.ts";

interface PlayOnProps {
  match: ShownReplay;
  info: GameInfo;
  game: BrowserGame;
}

/** Starts a match against bots from the moment that the replay shows. */
export function PlayOnButton(props: PlayOnProps): VNode | null {
  const { match, info } = props;
  const [open, setOpen] = useState(false);
  if (info.bots === undefined && match.seats.length > 1) return null;
  function ask(): void {
    match.pause();
    setOpen(true);
  }
  return (
    <>
      <button
        class="button"
        disabled={match.phase !== "playing" || match.target !== undefined}
        onClick={ask}
      >
        Play on from here
      </button>
      {open && (
        <Dialog title="Play on from here" onClose={() => setOpen(false)}>
          <PlayOnForm {...props} />
        </Dialog>
      )}
    </>
  );
}

function PlayOnForm({ match, info, game: { traits } }: PlayOnProps): VNode {
  const seats = match.playable;
  const isAwaited = (seat: number): boolean =>
    match.awaited !== "anyone" && match.awaited.includes(seat);
  const [seat, setSeat] = useState(
    seats.find((each) => each === match.eyes) ?? seats.find(isAwaited) ?? seats[0],
  );
  const [state, setState] = useState<{ busy?: boolean; refusal?: string }>({});

  function start(event: Event): void {
    event.preventDefault();
    if (state.busy) return;
    setState({ busy: true });
    const body = { step: match.position, seat, level: levelIn(info) };
    asGuest(({ token }) =>
      api<{ id: string }>(`matches/${match.id}/play-on`, { method: "POST", body, token }),
    ).then(
      ({ id }) => navigate(`m/${id}`),
      (error: unknown) => setState({ refusal: messageOf(error) }),
    );
  }

  if (seats.length === 0) return <p>Nobody is left to play as. Go back to an earlier moment.</p>;
  const secrets = traits.scramble
    ? "Anything hidden from your seat is drawn afresh."
    : traits.own && "Hidden things stay as they were.";
  return (
    <form class="stack" onSubmit={start}>
      <p>
        A new, unrated match begins at {info.realTime ? "" : "step "}
        {momentText(match.position, match)}.{seats.length > 1 && " Bots take the other seats."}{" "}
        {secrets}
      </p>
      {seats.length > 1 && (
        <>
          <label class="field">
            <span>Play as</span>
            <select value={seat} onChange={(event) => setSeat(Number(event.currentTarget.value))}>
              {seats.map((each) => (
                <option value={each}>
                  {shortName(match.seats[each].name)}
                  {isAwaited(each) && " (to move)"}
                </option>
              ))}
            </select>
          </label>
          <LevelChoice game={info} />
        </>
      )}
      {state.refusal && (
        <p class="banner" role="alert">
          {state.refusal}
        </p>
      )}
      <button class="button primary" aria-busy={state.busy}>
        Play
      </button>
    </form>
  );
}
