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

/** A question about one namespace. */
export interface NamespaceArguments {
  /** The namespace's name. */
  namespace: string;
  /** The Namespace, everything in it, and any cluster-scoped objects that bear on it, such as CRDs and APIServices. */
  snapshot: Input;
  /** Rule files, whose `bands` outrank the built-in ones. */
  rules?: Input;
  /** The default is the present. */
  now?: Time;
}

/** The next pass of a namespace's deletion: as Kubernetes makes it, or with `strict` the safe one. */
export function nextNamespacePass(question: NamespaceArguments & core.NamespacePassOptions): core.NamespacePass {
  return askAbout(core.nextNamespacePass, question);
}

/** What keeps a terminating namespace, root cause first; or what would keep one that is not yet being deleted. */
export function explainNamespace(question: NamespaceArguments): core.Explanation {
  return askAbout(core.explainNamespace, question);
}

/** What to delete next in emptying a namespace safely. Take a new snapshot for each step. */
export function nextTeardownStep(question: NamespaceArguments & core.TeardownOptions): core.TeardownStep {
  return askAbout(core.nextTeardownStep, question);
}

function askAbout<Answer>(
  call: (request: core.NamespaceRequest, options: string) => Answer,
  { namespace, snapshot, rules, now, ...options }: NamespaceArguments,
): Answer {
  const sources = { snapshot: toSources(snapshot, "snapshot"), rules: toSources(rules, "rules") };
  return attempt(() => call({ namespace, ...sources, now: toTime(now) }, JSON.stringify(options)));
}
