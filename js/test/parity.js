// Answers the parity cases on standard input, one line of JSON each. The Rust test compares them with the other bindings'.
import { text } from "node:stream/consumers";

import * as kubeverdict from "kubeverdict";

function ask({ call, request, options }) {
  if (call === "check") {
    const [setup, source] = request;
    return kubeverdict.check(source, { ...setup, ...options });
  }
  if (call === "judgeHealth") {
    const { objects, ...rest } = request;
    return kubeverdict.judgeHealth(objects, { ...rest, ...options });
  }
  const members = request.members && { members: Object.fromEntries(request.members.map((m) => [m.cluster, m.object])) };
  return kubeverdict[call]({ ...request, ...members, ...options });
}

function outcome(parityCase) {
  try {
    return { answer: ask(parityCase) };
  } catch (error) {
    if (!(error instanceof kubeverdict.KubeverdictError)) throw error;
    return { error: [error.message, error.code, error.file, error.line, error.column] };
  }
}

for (const parityCase of JSON.parse(await text(process.stdin))) {
  const marked = JSON.stringify(outcome(parityCase), (_key, value) => (typeof value === "bigint" ? `bigint:${value}` : value));
  console.log(marked.replace(/"bigint:(-?\d+)"/g, "$1"));
}
