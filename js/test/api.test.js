// What the package adds to the core: JavaScript's own inputs, defaults and errors.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Checker, KubeverdictError, check, merge, nextNamespacePass } from "kubeverdict";

const template = { apiVersion: "example.com/v1", kind: "Sample", metadata: { name: "a" } };

test("text, a named source, an object and an array are all input", () => {
  const summary = (input) => check(input).map(({ file, name }) => `${file} ${name}`);
  assert.deepEqual(summary(JSON.stringify(template)), ["input a"]);
  assert.deepEqual(summary({ name: "a.json", text: JSON.stringify(template) }), ["a.json a"]);
  assert.deepEqual(summary(template), ["input a"]);
  assert.deepEqual(summary([template, { ...template, metadata: { name: "b" } }]), ["input a", "input b"]);
});

test("a bigint goes in and comes out exact, and other integers stay numbers", () => {
  const status = { exact: 2n ** 53n + 1n, small: 3, text: "bigint:1" };
  const { federated } = merge({ template, members: { east: { status } } });
  assert.deepEqual(federated.clusters, [{ name: "east", remoteStatus: status }]);
});

test("no reports is an answer, and a Date is a time", () => {
  const { federated } = merge({ template, reports: [], now: new Date("2026-01-01T00:00:00.5Z") });
  assert.equal(federated.conditions[0].lastUpdateTime, "2026-01-01T00:00:00Z");
});

test("a snapshot may mix objects and text", () => {
  const namespace = {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: "shop", deletionTimestamp: "2026-01-01T00:00:00Z" },
    spec: { finalizers: ["kubernetes"] },
  };
  const secret = "{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: shop}}";
  const pass = nextNamespacePass({ namespace: "shop", snapshot: [namespace, secret] });
  assert.deepEqual(pass.delete, [{ apiVersion: "v1", kind: "Secret", namespace: "shop", name: "key" }]);
});

test("an error carries its code and position, and the next call works", () => {
  assert.throws(() => merge({ template: "a: 1\nb: [" }), KubeverdictError);
  assert.throws(() => merge({ template: "a: 1\nb: [" }), { code: "syntax", file: "template", line: 2, column: 4 });
  assert.throws(() => merge({ template, colect: false }), { code: "invalid-options", message: /colect/ });
  assert.throws(() => check(undefined), TypeError);
  assert.throws(() => nextNamespacePass({ namespace: 1, snapshot: template }), Error);
  assert.equal(merge({ template }).write, true);
});

test("a checker is used many times and then freed", () => {
  const checker = new Checker({ context: [template] });
  assert.deepEqual(checker.check("kind: ["), checker.check("kind: ["));
  checker.free();
  assert.throws(() => checker.check(template), Error);
  assert.equal(check("kind: [")[0].verdict, "rejected");
});
