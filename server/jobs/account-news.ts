// A rename or a revocation must reach the player's matches at once, on whichever process they run.
// News that is lost with Redis does little harm: every join asks the store.
import { matchMaker } from "@colyseus/core";
import type { Log, RoomServices } from "../../rooms/services.ts";
import type { Account } from "../../store/players.ts";

const TOPIC = "roomwright:accounts";

export function publishAccount(account: Account, log: Log): void {
  Promise.resolve(matchMaker.presence.publish(TOPIC, account)).catch((error: unknown) => {
    log.warn({ player: account.id, err: error }, "could not tell the player's matches");
  });
}

/** Resolves to the function that stops listening. */
export async function followAccounts(rooms: RoomServices["rooms"]): Promise<() => void> {
  const { presence } = matchMaker;
  function hear(account: Account): void {
    for (const { driver } of rooms.values()) {
      const { visitors, machine } = driver.match;
      const isSeated = machine.state.seats.some(({ player }) => player === account.id);
      const theirs = visitors.filter(({ player }) => player.id === account.id);
      // A line of chat does not wait for the match's next batch.
      for (const { player } of theirs) player.name = account.name;
      if (isSeated || theirs.length > 0) driver.send({ type: "account", account });
    }
  }
  await presence.subscribe(TOPIC, hear);
  return () => void Promise.resolve(presence.unsubscribe(TOPIC, hear)).catch(() => {});
}
