import { KubeverdictError } from "./error.js";
import type { InputError } from "./generated/core.js";

/** Makes a call, and turns the module's errors into `Error`s. */
export function attempt<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    throw thrown instanceof Error ? thrown : new KubeverdictError(thrown as InputError);
  }
}

/** Turns the `Map`s in which users' JSON arrives into objects. Unlike assignment, this keeps a key called `__proto__`. */
export function plain<T>(json: T): T {
  if (json instanceof Map) {
    return Object.fromEntries(Array.from(json as Map<string, unknown>, ([key, value]) => [key, plain(value)])) as T;
  }
  if (typeof json === "object" && json !== null) {
    const record = json as Record<string, unknown>;
    for (const key of Object.keys(record)) record[key] = plain(record[key]);
  }
  return json;
}
