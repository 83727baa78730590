import { attempt, plain } from "./answer.js";
import * as core from "./generated/core.js";
import { type Input, type Time, toSource, toTime } from "./input.js";

/** What `merge` takes. */
export interface MergeArguments extends core.MergeOptions {
  /** The object as the hub stores it, with its present status: a federated object, or a plain one. */
  template: Input;
  /** Each cluster's copy of the object, by the cluster's name. */
  members?: Record<string, Input>;
  /** A list of reports, like Karmada's `status.aggregatedStatus`. */
  reports?: Input;
  /** The default is the present. */
  now?: Time;
}

/** Merges the reports of member clusters into one status. The order of the reports does not matter. */
export function merge({ template, members = {}, reports, now, ...options }: MergeArguments): core.Merged {
  const request = {
    template: toSource(template, "template"),
    members: Object.entries(members).map(([cluster, object]) => ({ cluster, object: toSource(object, cluster) })),
    reports: reports === undefined ? null : toSource(reports, "reports"),
    now: toTime(now),
  };
  const merged = attempt(() => core.merge(request, JSON.stringify(options)));
  return { ...merged, federated: plain(merged.federated) };
}
