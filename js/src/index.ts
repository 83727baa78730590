// The generated declarations name these libraries' types, whatever the importing project's settings.
/// <reference lib="dom" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

import "./load.js";

export { KubeverdictError } from "./error.js";
export type { Input, Time } from "./input.js";
export { type NamespacePassArguments, type PlanArguments, nextNamespacePass, plan } from "./order.js";
export { type HealthArguments, type MergeArguments, type PlacementArguments, judgeHealth, merge, place } from "./status.js";
export { Checker, type CheckerArguments, check } from "./validate.js";
export type {
  ClusterHealth,
  Condition,
  Direction,
  Edge,
  Finding,
  Group,
  Health,
  HealthGroup,
  Json,
  JsonObject,
  Judgement,
  Kstatus,
  LastKnown,
  Manifest,
  Merged,
  NamespacePass,
  ObjectHealth,
  ObjectId,
  Placement,
  PlacementFailure,
  Plan,
  PlannedObject,
  Severity,
  Skipped,
  Source,
  StatusObject,
  Tool,
  Verdict,
  Wait,
} from "./generated/core.js";
