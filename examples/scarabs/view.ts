import { createStage, h, playSound, seatName, type GameView } from "roomwright/client";
import { listen } from "./controls.ts";
import { TICKS_PER_SECOND } from "./court.ts";
import { colorOf, isUpright, painter } from "./paint.ts";
import { CHOOSING_TICKS, seatsOf, TEAMS, type rules } from "./rules.ts";
import "./view.css";

const CALLS = { teams: "", kickoff: "Ready", play: "", goal: "Goal!" };

export default {
  fillsWindow: ({ live, phase }) => live && phase === "playing",
  seatColor: ({ view }, seat) => colorOf(view?.shared.beetles[seat].team),
  reasons: { goals: "On goals", walkover: "The other team left" },

  mount(element, match, page) {
    const goals = TEAMS.map((team) => h("b", team));
    const [clock, call, court] = [h("span"), h("p", "cry"), h("div", "court")];
    const members = TEAMS.map(() => h("small"));
    const choices = TEAMS.map((team, index) => {
      const onclick = () => match.move({ team }).then((refusal) => refusal && page.toast(refusal));
      return h("button", { className: team, onclick }, team, members[index]);
    });
    const teams = h("div", "teams", h("h2", "", "Choose a team"), ...choices);
    const button = h("button", "flick", "Flick");
    const score = h("p", "score", goals[0], clock, goals[1]);
    element.append(h("div", "scarabs", score, court, call, teams, button));
    const stage = createStage(court, "A sand court with four beetles and a golden ball");

    const mounted = new AbortController();
    if (match.live && match.seat !== undefined) {
      listen({ pad: court, button, signal: mounted.signal }, (x, y, flick) =>
        match.steer(isUpright(stage) ? { dx: -y, dy: x, flick } : { dx: x, dy: y, flick }),
      );
    }

    // Words come from the server's view, so a goal that was only predicted is never announced.
    let lastPhase = match.view!.shared.phase;
    function showScore() {
      const world = match.view!.shared;
      const choosing = world.phase === "teams";
      const left = Math.ceil((choosing ? world.pause : world.clock) / TICKS_PER_SECOND);
      clock.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
      call.textContent = match.outcome ? "" : CALLS[world.phase];
      // Until the match's clock runs, the page's countdown has this place.
      const isHeld = world.pause === CHOOSING_TICKS || match.msLeft() !== undefined;
      teams.hidden = !choosing || isHeld || match.outcome !== undefined;
      button.hidden = !match.canMove;
      const open = match.moves();
      TEAMS.forEach((team, index) => {
        const seats = seatsOf(world, team);
        goals[index].textContent = String(world.goals[team]);
        if (!choosing) return;
        const names = seats.map((seat) => seatName(match, seat, 12)).join(" and ") || "Nobody yet";
        // A click is lost if the text under the pointer is replaced.
        if (members[index].textContent !== names) members[index].textContent = names;
        choices[index].disabled = !open.some((move) => move.team === team);
        choices[index].ariaPressed = String(seats.includes(match.seat!));
      });
      if (world.phase === "goal" && lastPhase === "play") {
        page.announce(`Goal. Lapis ${world.goals.lapis}, Carnelian ${world.goals.carnelian}.`);
        playSound({ pitch: 392, ms: 140 }, { pitch: 587, ms: 400, afterMs: 120 });
      }
      lastPhase = world.phase;
    }
    showScore();
    const stop = match.onChange(showScore);

    const paint = painter(stage.canvas, match);
    stage.run({
      resize(width, height) {
        stage.canvas.width = width * stage.pixelRatio;
        stage.canvas.height = height * stage.pixelRatio;
      },
      frame(_deltaMs, nowMs) {
        paint(match.frame(nowMs)!.shared);
        return true;
      },
    });

    return {
      destroy() {
        mounted.abort();
        stop();
        match.steer(undefined);
        stage.destroy();
      },
    };
  },
} satisfies GameView<typeof rules>;
