// node shrink.js IN OUT: makes a wasm module smaller, as it is after gzip.

import { readFile, writeFile } from "node:fs/promises";
import binaryen from "binaryen";

const CODE_SECTION = 10;
/** Two functions are alike if they share many runs of this many bytes. */
const RUN = 6;
/** How much less a function counts for each one that has been placed after it. */
const FADE = 0.5;
/** The number at which a function's locals of each type begin, where those before leave room. */
const FIRST_LOCALS = { i32: 0, f32: 32, i64: 48, f64: 52, v128: 56 };

/** The bytes of each function. */
function bodiesOf(wasm) {
  let at = 8;
  const number = (shift = 0) =>
    wasm[at] < 128 ? wasm[at++] << shift : ((wasm[at++] & 127) << shift) | number(shift + 7);
  const sized = () => {
    const length = number();
    at += length;
    return Buffer.from(wasm.subarray(at - length, at));
  };
  while (wasm[at++] !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}

/** Gzip finds a repeat only within 32 kB, so each function is followed by the one most like the last few. */
function placesByLikeness(bodies) {
  const holders = new Map();
  const functions = bodies.map(() => ({ runs: new Set(), likeness: 0 }));
  for (const [index, body] of bodies.entries()) {
    const { runs } = functions[index];
    for (let at = 0; at + RUN <= body.length; at++) runs.add(body.readUIntLE(at, RUN));
    for (const run of runs) {
      if (!holders.has(run)) holders.set(run, []);
      holders.get(run).push(functions[index]);
    }
  }
  const left = new Set(functions);
  let recentRuns = 1;
  for (let place = 0; left.size > 0; place++) {
    const score = ({ likeness, runs }) => likeness / (runs.size + recentRuns / 2);
    const next = [...left].reduce((best, other) => (score(other) > score(best) ? other : best));
    next.place = place;
    left.delete(next);
    recentRuns = FADE * recentRuns + next.runs.size;
    for (const other of left) other.likeness *= FADE;
    for (const run of next.runs) {
      for (const other of holders.get(run)) other.likeness++;
    }
  }
  return functions.map(({ place }) => place);
}

/** A section that gives each function a name. Binaryen has no other way to be told their order. */
function nameSection(names) {
  const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
  const sized = (bytes) => [...number(bytes.length), ...bytes];
  const entries = names.flatMap((name, index) => [...number(index), ...sized(Buffer.from(name))]);
  const functionNames = [1, ...sized([...number(names.length), ...entries])];
  return Buffer.from([0, ...sized([...sized(Buffer.from("name")), ...functionNames])]);
}

function optimized(wasm) {
  const module = binaryen.readBinary(wasm);
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(2);
  binaryen.setLowMemoryUnused(true);
  // These save bytes that gzip would have saved more cheaply.
  binaryen.setOneCallerInlineMaxSize(0);
  for (const pass of ["merge-similar-functions", "local-cse", "memory-packing"]) binaryen.addPassToSkip(pass);
  module.optimize();
  return module.emitBinary();
}

/** Numbers locals alike in all functions, so that like code has like bytes. Unused locals fill the gaps. */
function withLocalsAligned(wasm) {
  const align = (_, head, declared) => {
    const params = head.split("(param").length - 1;
    const locals = [];
    let filler;
    for (const [type, first] of Object.entries(FIRST_LOCALS)) {
      const ofType = declared.split("\n").filter((local) => local.endsWith(`${type})`));
      if (ofType.length === 0) continue;
      while (filler && params + locals.length < first) locals.push(filler);
      locals.push(...ofType);
      filler = `(local ${type})`;
    }
    return `${head}${locals.join("")}\n`;
  };
  const module = binaryen.readBinary(wasm);
  const aligned = binaryen.parseText(
    module.emitText().replace(/( \(func .*\n)((?: {2}\(local .*\n)+)/g, align),
  );
  aligned.setFeatures(module.getFeatures());
  return aligned.emitBinary();
}

function reordered(wasm) {
  const places = placesByLikeness(bodiesOf(wasm)).map((place) => String(place).padStart(6, "0"));
  // Imported functions have the first numbers, and no bodies.
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).map(({ name }) => name);
  const names = [...imported, ...places];
  const module = binaryen.readBinary(Buffer.concat([wasm, nameSection(names)]));
  module.runPasses(["reorder-functions-by-name", "strip-debug", "strip-producers", "strip-target-features"]);
  return module.emitBinary();
}

const [from, to] = process.argv.slice(2);
await writeFile(to, reordered(withLocalsAligned(optimized(await readFile(from)))));
