import { attempt, plain } from "./answer.js";
import * as core from "./generated/core.js";
import { type Input, type Time, toSource, toSources, toTime } from "./input.js";

/** What `judgeHealth` takes beside the objects. */
export interface HealthArguments {
  /** Rule files, which outrank everything built in. */
  rules?: Input;
  /** The default is the present. */
  now?: Time;
}

/** Whether each object is working, in Argo CD's words and kstatus's, and why. Objects may be partial. */
export function judgeHealth(objects: Input, { rules, now, ...options }: HealthArguments = {}): core.ObjectHealth[] {
  const request = { objects: toSource(objects, "input"), rules: toSources(rules, "rules"), now: toTime(now) };
  return attempt(() => core.judgeHealth(request, JSON.stringify(options)));
}

/** What `place` takes. */
export interface PlacementArguments {
  /** An object with a `spec.placement`. */
  object: Input;
  /** Every KubeFedCluster, the KubeFedConfig, and the FederatedNamespace of the object's namespace. */
  context: Input;
}

/** Works out a federated object's clusters, as KubeFed does. */
export function place({ object, context, ...options }: PlacementArguments): core.Placement {
  const request = { object: toSource(object, "object"), context: toSources(context, "context") };
  return attempt(() => core.place(request, JSON.stringify(options)));
}

/** What `merge` takes. */
export interface MergeArguments extends core.MergeOptions {
  /** The object as the hub stores it, with its present status: a federated object, or a plain one. */
  template: Input;
  /** Each cluster's copy of the object, by the cluster's name. */
  members?: Record<string, Input>;
  /** A list of reports, like Karmada's `status.aggregatedStatus`. */
  reports?: Input;
  /** KubeFed's own objects, which then decide the placement and what is collected. */
  context?: Input;
  /** Rule files for health and folding, which outrank everything built in. */
  rules?: Input;
  /** The default is the present. */
  now?: Time;
}

/** Merges the reports of member clusters into one status. The order of the reports does not matter. */
export function merge({ template, members = {}, reports, context, rules, now, ...options }: MergeArguments): core.Merged {
  const request = {
    template: toSource(template, "template"),
    members: Object.entries(members).map(([cluster, object]) => ({ cluster, object: toSource(object, cluster) })),
    reports: reports === undefined ? null : toSource(reports, "reports"),
    context: toSources(context, "context"),
    rules: toSources(rules, "rules"),
    now: toTime(now),
  };
  return plain(attempt(() => core.merge(request, JSON.stringify(options))));
}
