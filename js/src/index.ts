// The generated declarations name these libraries' types, whatever the importing project's settings.
/// <reference lib="dom" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

import "./load.js";

export { KubeverdictError } from "./error.js";
export type { Input, Time } from "./input.js";
export { type NamespacePassArguments, nextNamespacePass } from "./order.js";
export { type HealthArguments, type MergeArguments, type PlacementArguments, judgeHealth, merge, place } from "./status.js";
export { Checker, type CheckerArguments, check } from "./validate.js";
export type {
  ClusterHealth,
  Condition,
  Finding,
  Health,
  HealthGroup,
  Json,
  JsonObject,
  Judgement,
  Kstatus,
  LastKnown,
  Merged,
  NamespacePass,
  ObjectHealth,
  ObjectId,
  Placement,
  PlacementFailure,
  Severity,
  Source,
  StatusObject,
  Verdict,
  Wait,
} from "./generated/core.js";
