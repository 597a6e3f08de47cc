/** Puts each seat's name in place of its mention: `@2` in a question or a log line is seat 2. */
export function withNames(text: string, seats: readonly { name: string }[]): string {
  return text.replace(/@(\d+)/g, (mention, seat: string) => seats[Number(seat)]?.name ?? mention);
}
