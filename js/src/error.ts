import type { InputError } from "./generated/core.js";

/** A call that cannot be made sense of. An invalid object is not one of these: it is an answer. */
export class KubeverdictError extends Error {
  override readonly name = "KubeverdictError";
  /** A stable name for the cause, such as `syntax` or `not-found`. More will be added. */
  readonly code: string;
  /** The name of the source at fault. */
  readonly file: string | null;
  /** The line, from 1. */
  readonly line: number | null;
  /** The column, from 1. */
  readonly column: number | null;

  constructor({ code, message, file, line, column }: InputError) {
    const place = [file, line, column].filter((part) => part !== null).join(":");
    super(place ? `${place}: ${message}` : message);
    this.code = code;
    this.file = file;
    this.line = line;
    this.column = column;
  }
}
