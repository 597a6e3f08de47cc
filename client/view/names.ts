/** Fills in a flow's title, label or log line: `@2` is the name of seat 2, and `@@` a plain `@`. */
export function withNames(text: string, seats: readonly { name: string }[]): string {
  return text.replace(/@(@|\d+)/g, (mention, seat: string) =>
    seat === "@" ? "@" : (seats[Number(seat)]?.name ?? mention),
  );
}

/** Text that `withNames` gives back as it was. */
export function verbatim(text: string): string {
  return text.replaceAll("@", "@@");
}
