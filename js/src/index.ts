// The generated declarations name these libraries' types, whatever the importing project's settings.
/// <reference lib="dom" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

import "./load.js";

export { KubeverdictError } from "./error.js";
export type { Input, Time } from "./input.js";
export { type NamespacePassArguments, nextNamespacePass } from "./order.js";
export { type MergeArguments, merge } from "./status.js";
export { Checker, type CheckerArguments, check } from "./validate.js";
export type {
  Condition,
  Finding,
  Json,
  JsonObject,
  Judgement,
  Merged,
  NamespacePass,
  ObjectId,
  PlacementFailure,
  Severity,
  Source,
  Verdict,
  Wait,
} from "./generated/core.js";
