import type { Source } from "./generated/core.js";

/** YAML or JSON text; that text with a name for answers to call it by; or objects that are already parsed. */
export type Input = string | Source | object;

/** A time: a `Date`, or RFC 3339 text. */
export type Time = Date | string;

/** One source. An array is written as one JSON value per line, so an item's line is its index plus one. */
export function toSource(input: Input, name: string): Source {
  if (typeof input === "string") return { name, text: input };
  if (isSource(input)) return { name: input.name, text: input.text };
  if (!Array.isArray(input)) return { name, text: toJson(input, name) };
  const lines = input.map((item: unknown) => toJson(item, name));
  return { name, text: lines.length > 0 ? lines.join("\n") : '{"apiVersion":"v1","kind":"List","items":[]}' };
}

/** Any number of sources. An array may mix texts, sources and objects. */
export function toSources(input: Input | undefined, name: string): Source[] {
  if (input === undefined) return [];
  if (!Array.isArray(input)) return [toSource(input, name)];
  return input.map((item: Input, index) => toSource(item, `${name}[${String(index)}]`));
}

export function toTime(time: Time = new Date()): string {
  return typeof time === "string" ? time : time.toISOString();
}

function isSource(input: unknown): input is Source {
  const { name, text, kind } = (input ?? {}) as Record<string, unknown>;
  return typeof name === "string" && typeof text === "string" && kind === undefined;
}

function toJson(value: unknown, name: string): string {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) {
    throw new TypeError(`${name} must be YAML or JSON text, { name, text }, an object, or an array of objects`);
  }
  // JSON.stringify cannot write a bigint, so each goes through as a string with a mark that is then taken off.
  const mark = `bigint${String(Math.random()).replace(/\D/g, "")}:`;
  const text = JSON.stringify(value, (_key, item: unknown) => (typeof item === "bigint" ? mark + String(item) : item));
  return text.includes(mark) ? text.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1") : text;
}
