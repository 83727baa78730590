import init from "./generated/core.js";

const url = new URL("./generated/core_bg.wasm", import.meta.url);
// Node cannot fetch a file. Its module is looked up, not imported, so that bundlers for the browser never see it.
const node = (globalThis as { process?: Partial<NodeJS.Process> }).process;
const files = url.protocol === "file:" ? node?.getBuiltinModule?.("node:fs") : undefined;

await init({ module_or_path: files ? files.readFileSync(url) : url });
