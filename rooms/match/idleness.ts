import { isRealTime } from "../../rules/contract.ts";
import { hasTimeToMove, isNeglected } from "../../rules/waits/lateness.ts";
import type { Runner } from "../../match/driver.ts";
import type { RunnerServices } from "../../match/services.ts";
import type { Sleep } from "../../match/stored.ts";

/** How soon a match that was too busy to fall asleep tries again. */
const RETRY_MS = 250;
/** Whoever has woken a match has at least this long to enter it. */
const ARRIVAL_MS = 1000;
/** The store may wake a match this long before its time, and it then stays up for it. */
export const EARLIEST_WAKE_MS = 60_000;

/** What only the room knows. */
export interface Presence {
  /** Somebody is connected, or has a request under way. */
  isAttended(): boolean;
  /** Somebody has been promised a place, and has yet to take it. */
  isExpecting(): boolean;
  /** The match is in its lobby, and will give its players hours or days for a move. */
  keepsInvitation(): boolean;
  /** The match's time at which the next absent player loses their seat. */
  putOutAt(): number | undefined;
  /** Nobody may enter from now on. Call `runner.sleep`, and close the room once that is done. */
  fallAsleep(sleep: Sleep): void;
}

/** What becomes of a match that nobody comes to: it falls asleep, and in the end is abandoned. */
export class Idleness {
  readonly #runner: Runner;
  readonly #services: Pick<RunnerServices, "limits" | "trouble">;
  readonly #presence: Presence;
  /** The match's time since which nobody has come. Sleep does not reset it. */
  #aloneSince: number | undefined;
  /** The journal's length when the match woke, until somebody comes. */
  #wokenAtStep: number | undefined;

  constructor(
    runner: Runner,
    services: Pick<RunnerServices, "limits" | "trouble">,
    presence: Presence,
    aloneSince: number | undefined,
  ) {
    this.#runner = runner;
    this.#services = services;
    this.#presence = presence;
    this.#aloneSince = aloneSince;
    if (aloneSince !== undefined) this.#wokenAtStep = runner.writer.length;
    runner.timers.set("overlong", services.limits.matchMs - runner.now, () => this.#watchLength());
  }

  /** For how long nobody has come, if that began before the match's last sleep; otherwise 0. */
  get sleptAloneMs(): number {
    return this.#wokenAtStep === undefined ? 0 : this.#aloneMs;
  }

  get #aloneMs(): number {
    return this.#aloneSince === undefined ? 0 : this.#runner.now - this.#aloneSince;
  }

  /** Call it after each step that is shown, and whenever somebody comes or goes. */
  update(): void {
    const runner = this.#runner;
    const { timers } = runner;
    if (runner.machine.state.phase === "over" || this.#presence.isAttended()) {
      if (this.#aloneSince === undefined) return;
      this.#aloneSince = this.#wokenAtStep = undefined;
      timers.cancel("sleep");
      return timers.cancel("abandoned");
    }
    this.#aloneSince ??= runner.now;
    const sleeps = !isRealTime(runner.game.rules);
    const ms = Math.max(
      this.#services.limits.sleepMs,
      this.#wokenAtStep === undefined ? 0 : ARRIVAL_MS,
    );
    timers.keep("sleep", sleeps, ms, () => this.#trySleep());
    this.#watchAbandonment();
  }

  #watchAbandonment(): void {
    const runner = this.#runner;
    const { abandonMs } = this.#services.limits;
    // Asking a lobby for its pace plays a trial match, which most lobbies can be spared.
    const young = runner.machine.state.phase === "lobby" && this.#aloneMs < abandonMs;
    const at = young ? runner.now + abandonMs - this.#aloneMs : this.#abandonAt();
    if (at === undefined || this.#aloneSince === undefined)
      return runner.timers.cancel("abandoned");
    runner.timers.set("abandoned", at - runner.now, () => {
      // An outage may be what keeps players away, so during one their time begins again.
      if (this.#services.trouble() !== undefined) this.#aloneSince = runner.now;
      void runner.enqueue(() => {
        if ((this.#abandonAt() ?? Infinity) > runner.now) return this.#watchAbandonment();
        runner.take({ type: "halt", reason: "abandoned" });
      });
    });
  }

  #abandonAt(): number | undefined {
    const { record, machine } = this.#runner;
    const { state } = machine;
    const { abandonMs, invitationMs } = this.#services.limits;
    const since = this.#aloneSince;
    if (since === undefined || record.standing || state.phase === "over") return undefined;
    if (this.#presence.isAttended()) return undefined;
    if (this.#presence.keepsInvitation()) return since + invitationMs;
    if (!hasTimeToMove(state)) return Math.max(since, state.timedAt ?? 0) + abandonMs;
    // Only as a deadline passes, so that no time is taken from a player who has seen it running.
    return isNeglected(state) && state.at >= since + abandonMs ? state.at : undefined;
  }

  /** A match is as long as it has gone on since it began, or since it last had a deadline. */
  #overlongAt(): number | undefined {
    const { state } = this.#runner.machine;
    const { matchMs, invitationMs } = this.#services.limits;
    if (hasTimeToMove(state)) return undefined;
    if (this.#presence.keepsInvitation()) return state.at + Math.max(matchMs, invitationMs);
    return (state.timedAt ?? state.startedAt ?? 0) + matchMs;
  }

  #watchLength(): void {
    const runner = this.#runner;
    const { matchMs } = this.#services.limits;
    const leftMs = Math.min(matchMs, (this.#overlongAt() ?? Infinity) - runner.now);
    if (leftMs > 0) runner.timers.set("overlong", leftMs, () => this.#watchLength());
    else void runner.halt("overlong");
  }

  #trySleep(): void {
    const runner = this.#runner;
    const presence = this.#presence;
    if (presence.isAttended()) return this.update();
    const moments = [
      runner.machine.state.wait?.dueAt,
      this.#abandonAt(),
      this.#overlongAt(),
      presence.putOutAt(),
    ].filter((at) => at !== undefined);
    const wakeAt = moments.length > 0 ? Math.min(...moments) : undefined;
    const wokenForIt = this.#wokenAtStep === runner.writer.length;
    const leftMs = (wakeAt ?? Infinity) - runner.now;
    const soon = leftMs <= (wokenForIt ? EARLIEST_WAKE_MS : 0);
    const well = this.#services.trouble() === undefined;
    if (soon || !well || !runner.isAtRest || presence.isExpecting()) {
      return runner.timers.set("sleep", RETRY_MS + (soon ? Math.max(0, leftMs) : 0), () =>
        this.#trySleep(),
      );
    }
    presence.fallAsleep({ wakeAt, aloneSince: this.#aloneSince! });
  }
}
