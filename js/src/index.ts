// The generated declarations name these libraries' types, whatever the importing project's settings.
/// <reference lib="dom" preserve="true" />
/// <reference lib="esnext.disposable" preserve="true" />

import "./load.js";

export { KubeverdictError } from "./error.js";
export type { Input, Time } from "./input.js";
export { explainNamespace, nextNamespacePass, nextTeardownStep, plan } from "./order.js";
export type { NamespaceArguments, PlanArguments } from "./order.js";
export { type HealthArguments, type MergeArguments, type PlacementArguments, judgeHealth, merge, place } from "./status.js";
export { Checker, type CheckerArguments, check } from "./validate.js";
export type {
  Blocker,
  ClusterHealth,
  Condition,
  Deletion,
  Direction,
  Edge,
  Explanation,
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
  NamespacePassOptions,
  ObjectHealth,
  ObjectId,
  Placement,
  PlacementFailure,
  Plan,
  PlannedObject,
  Remedy,
  Severity,
  Skipped,
  Source,
  StatusObject,
  TeardownOptions,
  TeardownStep,
  Tool,
  Verdict,
  Wait,
} from "./generated/core.js";
