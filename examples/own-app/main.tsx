import { createRoot } from "react-dom/client";
import { connect, type LiveMatch } from "roomwright/client";
import { useMatch } from "roomwright/react";
import { duel } from "./game.ts";

function Table({ match }: { match: LiveMatch<typeof duel.rules> }) {
  const { seats, seat, view, moves, outcome, link } = useMatch(match);
  return (
    <main>
      <h1>{seats.map(({ name }) => name).join(" against ")}</h1>
      {link === "reconnecting" && <p>Reconnecting…</p>}
      <p>{view ? `Tricks: ${view.shared.tricks.join(" to ")}` : "Waiting for an opponent…"}</p>
      {moves.map((move) => (
        <button key={move.card} onClick={() => void match.move(move)}>
          Play {move.card}
        </button>
      ))}
      {outcome && <h2>{outcome.winners.includes(seat!) ? "You win" : "You lose"}</h2>}
    </main>
  );
}

// Your login provider's library gives you the token. Here the page's address does.
const token = new URLSearchParams(location.hash.slice(1)).get("access_token")!;
const url = document.querySelector<HTMLMetaElement>("meta[name=games]")!.content;
const root = createRoot(document.getElementById("root")!);
connect({ url, token })
  .quickMatch(duel)
  .then((match) => root.render(<Table match={match} />))
  .catch((error: Error) => root.render(<p role="alert">{error.message}</p>));
