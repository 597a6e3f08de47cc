export const NOT_FOUND = 404;

/** Why a match could not be created or joined. `code` is an HTTP status. */
export class JoinError extends Error {
  override name = "JoinError";
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}
