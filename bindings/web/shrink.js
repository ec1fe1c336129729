// node shrink.js IN OUT: makes a wasm module smaller. IN must have the names of its functions.
//
// In a browser a panic ends in a trap, and nobody sees its message. So each one traps at once here,
// which frees the optimiser to drop the code that would have put the message together.

import { readFile, writeFile } from "node:fs/promises";
import binaryen from "binaryen";

/** The mangled names of the standard library's functions that only panic. */
const PANICS = [
  /4core9panicking/,
  /4core.*(unwrap_failed|expect_failed|slice_index_fail|slice_error_fail|len_mismatch_fail|borrowed)$/,
  /5alloc.*(handle_error|handle_alloc_error|capacity_overflow)$/,
];

const [from, to] = process.argv.slice(2);
const module = binaryen.readBinary(await readFile(from));
for (let index = 0; index < module.getNumFunctions(); index++) {
  const func = module.getFunctionByIndex(index);
  if (PANICS.some((pattern) => pattern.test(binaryen.Function.getName(func)))) {
    binaryen.Function.setBody(func, module.unreachable());
  }
}
binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
// A function that has swallowed its callees has so many locals that it compresses badly.
binaryen.setOneCallerInlineMaxSize(0);
module.optimize();
// Functions of like names have like code, which gzip finds only if they are close together.
module.runPasses(["reorder-functions-by-name", "strip-debug", "strip-producers", "strip-target-features"]);
await writeFile(to, module.emitBinary());
