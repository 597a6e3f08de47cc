// The status line, which reads the same in a browser and in a terminal.

export const UNKNOWN_KEYSTROKE = "unknown keystroke";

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
      ? `Spectator: ${unclaimed} nuggets unclaimed.`
      : `Player ${letter} has ${purse} nuggets (${unclaimed} nuggets unclaimed).`;
  return note ? `${status}  ${note}` : status;
}
