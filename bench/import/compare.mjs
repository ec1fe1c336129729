// Imports sounds from jsfxr's and ZzFX's own generators, and compares each render with the original.
// Fails unless 95% are within 5 dB.
//
//     node bench/import/compare.mjs PATCHCUE_BINARY [COUNT] [SEED]

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { distance, levels } from "./distance.mjs";
import { install, jsfxrSounds, zzfxSounds } from "./packages.mjs";

/** @typedef {import("./packages.mjs").Sound} Sound */
/** @typedef {Sound & {decibels: number, nodes: number}} Result */

const LIMIT_DB = 5;
const SHARE_WITHIN = 0.95;

/** @param {number} state */
function seedRandom(state) {
  let bits = BigInt(state);
  Math.random = () => {
    bits = BigInt.asUintN(64, bits * 6364136223846793005n + 1442695040888963407n);
    return Number(bits >> 32n) / 2 ** 32;
  };
}

/** @param {string} path A mono WAV file of floats. */
function readWav(path) {
  const bytes = readFileSync(path);
  const start = bytes.indexOf("data") + 8;
  return Array.from({ length: bytes.readUInt32LE(start - 4) / 4 }, (_, n) => bytes.readFloatLE(start + 4 * n));
}

/**
 * @param {string} binary
 * @param {string} folder
 * @param {Sound} sound
 * @returns {Result}
 */
function compare(binary, folder, sound) {
  const [text, patch, wav] = ["sound.txt", "sound.ron", "sound.wav"].map((name) => join(folder, name));
  writeFileSync(text, sound.text);
  rmSync(patch, { force: true });
  execFileSync(binary, ["import", text, "-o", patch], { stdio: "pipe" });
  execFileSync(binary, ["render", patch, "-o", wav, "--format", "f32", "--hold", "60"], { stdio: "pipe" });
  const decibels = distance(levels(sound.render(), 44100), levels(readWav(wav), 48000));
  return { ...sound, decibels, nodes: readFileSync(patch, "utf8").match(/^ +"\w+": [A-Z]/gm)?.length ?? 0 };
}

/**
 * @param {string} name
 * @param {Result[]} results
 */
function row(name, results) {
  const median = (/** @type {number[]} */ values) => values.toSorted((a, b) => a - b)[values.length >> 1];
  const [decibels, nodes] = [results.map((result) => result.decibels), results.map((result) => result.nodes)];
  const within = `${decibels.filter((value) => value <= LIMIT_DB).length} of ${results.length}`;
  const spread = [median(decibels), Math.max(...decibels)].map((value) => value.toFixed(1));
  return `| ${[name, within, ...spread, median(nodes), Math.max(...nodes)].join(" | ")} |`;
}

const [binary, count = "200", seed = "1"] = process.argv.slice(2);
if (!binary || !(Number(count) >= 2)) {
  console.error("usage: node compare.mjs PATCHCUE_BINARY [COUNT] [SEED]");
  process.exit(2);
}
const folder = mkdtempSync(join(tmpdir(), "patchcue-import-"));
try {
  install(folder);
  seedRandom(Number(seed));
  const makers = [jsfxrSounds(folder), zzfxSounds(folder)];
  const sounds = Array.from({ length: Number(count) }, (_, index) => makers[index % 2](index >> 1));
  const results = sounds.map((sound) => compare(binary, folder, sound));

  const misses = results.filter((result) => result.decibels > LIMIT_DB);
  for (const { decibels, generator, text } of misses) {
    console.log(`${decibels.toFixed(1)} dB, ${generator}: ${text.replace(/\s+/g, " ")}`);
  }
  console.log(`\n| Generator | Within ${LIMIT_DB} dB | Median dB | Worst dB | Median nodes | Most nodes |`);
  console.log("|---|---|---|---|---|---|");
  const generators = [...new Set(results.map((result) => result.generator))].toSorted();
  for (const name of [...generators, "jsfxr", "ZzFX", ""]) {
    console.log(row(name || "All", results.filter((result) => result.generator.startsWith(name))));
  }
  process.exitCode = results.length - misses.length >= SHARE_WITHIN * results.length ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
