import { attempt } from "./answer.js";
import * as core from "./generated/core.js";
import { type Input, toSource, toSources } from "./input.js";

/** What a `Checker` knows about the cluster. */
export interface CheckerArguments extends core.CheckOptions {
  /** Objects that rules may look up, such as Namespaces and ConfigMaps. What is not here is unchecked, not absent. */
  context?: Input;
  /** Stored objects. An object is judged as an update when one here has its group, kind, namespace and name. */
  old?: Input;
}

/** Judges many manifests against the same cluster, which it reads only once. */
export class Checker {
  readonly #inner: core.Checker;

  constructor({ context, old, ...options }: CheckerArguments = {}) {
    const setup = { context: toSources(context, "context"), old: toSources(old, "old") };
    this.#inner = attempt(() => new core.Checker(setup, JSON.stringify(options)));
  }

  /** One judgement for each object or unreadable document, in order. */
  check(input: Input): core.Judgement[] {
    return attempt(() => this.#inner.check(toSource(input, "input")));
  }

  /** Gives back the checker's memory now, instead of when it is collected. It cannot be used afterwards. */
  free(): void {
    this.#inner.free();
  }
}

/** Says whether the cluster will accept each object, and whether it will then work. */
export function check(input: Input, cluster: CheckerArguments = {}): core.Judgement[] {
  const checker = new Checker(cluster);
  try {
    return checker.check(input);
  } finally {
    checker.free();
  }
}
