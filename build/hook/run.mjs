import * as fs from "node:fs";
import { createRequire } from "node:module";
import { importSource } from "../bundle.mjs";

const require = createRequire(import.meta.url);
const { linker } = await importSource('export * from "./src/io/linker";');

/** For each part's source, a function that gives the part with another `process` in its scope. */
const makers = new Map();

/** Runs the hook's parts on a payload, as a new process would. Gives its answer, and the parts that it loaded. */
export function runInProcess(sources, payload, env) {
  const loaded = [];
  const compile = (part) => {
    const source = sources[part];
    loaded.push(part);
    if (!makers.has(source)) makers.set(source, new Function("process", `return ${source}`));
    return makers.get(source)(Object.create(process, { env: { value: env } }));
  };
  let unread = Buffer.from(JSON.stringify(payload));
  let printed = "";
  const files = {
    ...fs,
    readvSync(_stdin, [target]) {
      const count = unread.copy(target);
      unread = unread.subarray(count);
      return count;
    },
    writeSync(descriptor, data) {
      if (descriptor > 2) return fs.writeSync(descriptor, data);
      printed += data;
      return data.length;
    },
  };
  const { load } = linker(compile, (name) => (name === "node:fs" ? files : require(name)), "/");
  const exitCode = load(0).main([]);
  return { exitCode, printed, loaded };
}
