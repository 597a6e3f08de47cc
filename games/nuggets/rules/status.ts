// The status line, which reads the same in a browser and in a terminal.

export const UNKNOWN_KEYSTROKE = "unknown keystroke";

export function nuggetsText(count: number): string {
  return count === 1 ? "1 nugget" : `${count} nuggets`;
}

export function goldReceived(nuggets: number): string {
  return `GOLD received: ${nuggets}`;
}

/** Without a letter, it is a spectator's. */
export function statusLine(
  letter: string | undefined,
  purse: number,
  unclaimed: number,
  note: string,
): string {
  const status =
    letter === undefined
      ? `Spectator: ${nuggetsText(unclaimed)} unclaimed.`
      : `Player ${letter} has ${nuggetsText(purse)} (${nuggetsText(unclaimed)} unclaimed).`;
  return note ? `${status}  ${note}` : status;
}
