import { attempt } from "./answer.js";
import * as core from "./generated/core.js";
import { type Input, type Time, toSources, toTime } from "./input.js";

/** What `plan` takes. */
export interface PlanArguments extends core.PlanOptions {
  /** The manifests, in any order. */
  sources: Input;
  /** What is to be done with them. */
  direction: core.Direction;
}

/** The waves in which to apply or delete the objects, and the reason for each constraint on them. */
export function plan({ sources, direction, ...options }: PlanArguments): core.Plan {
  const request = { sources: toSources(sources, "sources"), direction };
  return attempt(() => core.plan(request, JSON.stringify(options)));
}

/** What `nextNamespacePass` takes. */
export interface NamespacePassArguments extends core.NamespacePassOptions {
  /** The namespace's name. */
  namespace: string;
  /** The Namespace, everything in it, and any cluster-scoped objects that bear on it, such as CRDs and APIServices. */
  snapshot: Input;
  /** The default is the present. */
  now?: Time;
}

/** The next pass of a namespace's deletion, as Kubernetes makes it. Pods go before everything else. */
export function nextNamespacePass({ namespace, snapshot, now, ...options }: NamespacePassArguments): core.NamespacePass {
  const request = { namespace, snapshot: toSources(snapshot, "snapshot"), now: toTime(now) };
  return attempt(() => core.nextNamespacePass(request, JSON.stringify(options)));
}
