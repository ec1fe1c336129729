// What a load costs the audio thread and the main thread, in milliseconds.
//
// A worklet has no fine clock, so its steps are timed on a fresh player in the page, best of several
// runs. The tasks of both real threads come from Chromium's trace, as processor time, which other
// programs on the machine change less than the clock. A task of the audio thread also renders a tone.

import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { loadavg } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const PATCHCUE = join(process.env.PATCHCUE_BUILT ?? join(ROOT, "target", "debug"), "patchcue");

const patch = (nodes) => `Patch(version: 1, nodes: {${nodes}}, output: "n0")`;
const times = (count, item) => Array.from({ length: count }, (_, n) => item(n));
const chain = (count) =>
  patch(times(count, (n) => `"n${n}": ${n + 1 < count ? `Biquad(input: "n${n + 1}")` : "Noise()"}`));
const sum = (count) =>
  patch([
    `"n0": Gain(input: [${times(count - 1, (n) => `"s${n}"`)}])`,
    ...times(count - 1, (n) => `"s${n}": Oscillator()`),
  ]);

const FOLDER = {
  "chain.ron": chain(4096),
  "sum.ron": sum(4096),
  "capture.ron": patch(
    '"n0": Grains(source: "c"), "c": Capture(input: "r", length: 60), "r": Reverb(input: "h"), "h": Noise()',
  ),
  "room.ron": patch(
    '"n0": Convolution(input: "h", response: "c"), "c": Capture(input: "r", length: 8), "r": Reverb(input: "h"), "h": Noise()',
  ),
  "waves.ron": patch(
    '"n0": Wavetable(source: "c", waves: 256), "c": Capture(input: "h", length: 2), "h": Noise()',
  ),
  "file.ron": patch('"n0": Sampler(sources: ["f"], mode: Loop), "f": File(path: "long.wav")'),
};

/** The arguments of `load`. */
const loads = (library) => ({
  "the library, as text": ["/patches", library],
  "the library, built": ["/made/library.cues"],
  "4,096 nodes in a chain": ["/made", ["chain"]],
  "4,096 nodes in one sum": ["/made", ["sum"]],
  "grains of a 60 s capture": ["/made", ["capture"]],
  "an 8 s stereo response": ["/made", ["room"]],
  "256 waves": ["/made", ["waves"]],
  "a 60 s stereo file": ["/made", ["file"]],
});

/** In the page: a running node that plays a tone. */
async function start() {
  const context = new AudioContext({ sampleRate: 48000, latencyHint: 0 });
  globalThis.audio = await connected(context);
  await audio.loadFiles({
    "tone.ron": 'Patch(version: 1, nodes: {"a": Oscillator(gain: 0.5)}, output: "a")',
  });
  const tone = audio.play("tone");
  await until(async () => (await tone.level()) > 0);
}

/** In the page: how long a load takes. */
async function timeLoad(source) {
  const start = performance.now();
  await audio.load(...source);
  return performance.now() - start;
}

/** In the page: the time of each step of unpacking a load. */
async function timeSteps(source) {
  const { Engine, IMPORTS } = await import("../dist/worklet.js");
  const parcels = [];
  await audio.context.suspend();
  spyOn(audio.port, ({ parcel }) => parcel && parcels.push(parcel.slice()));
  await audio.load(...source);
  const module = await WebAssembly.compile(await (await fetch("../dist/patchcue.wasm")).arrayBuffer());
  const best = [];
  for (let run = 0; run < 5; run++) {
    const player = new Engine(await WebAssembly.instantiate(module, IMPORTS));
    player.call(["create", [48000, 0n], [new TextEncoder().encode("stereo")]]);
    let index = 0;
    for (const steps of parcels.map((parcel) => player.unpack(parcel))) {
      for (let isDone = false; !isDone; index++) {
        const start = performance.now();
        isDone = steps.next().done;
        best[index] = Math.min(best[index] ?? Number.POSITIVE_INFINITY, performance.now() - start);
      }
    }
  }
  return best;
}

/** The processor time of each task of the threads so named. A virtual machine can report more than has passed. */
function tasks(events, name) {
  const id = ({ pid, tid }) => `${pid} ${tid}`;
  const threads = new Set(
    events.filter((event) => event.name === "thread_name" && name.test(event.args.name)).map(id),
  );
  return events
    .filter((event) => event.name === "RunTask" && threads.has(id(event)))
    .map(({ tdur = 0, dur = 0 }) => Math.min(tdur, dur) / 1000);
}

const longest = (times) => Number(times.reduce((a, b) => Math.max(a, b), 0).toFixed(1));

async function measureOne(browser, address, source) {
  const page = await browser.newPage();
  await page.goto(`${address}/tests/page.html`);
  await page.waitForFunction(() => "offline" in globalThis);
  await page.mouse.click(5, 5);
  await page.evaluate(start);
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  const whole = await page.evaluate(timeLoad, source);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const steps = await page.evaluate(timeSteps, source);
  await page.close();
  const audioTasks = tasks(traceEvents, /AudioWorklet/);
  return {
    "whole load": Math.round(whole),
    steps: steps.length,
    "longest step": longest(steps),
    "longest audio task": longest(audioTasks),
    "audio tasks over 1": `${audioTasks.filter((time) => time > 1).length} of ${audioTasks.length}`,
    "longest main task": longest(tasks(traceEvents, /CrRendererMain/)),
    "load average": Number(loadavg()[0].toFixed(1)),
  };
}

export async function measure(browser, address, folder) {
  for (const [name, text] of Object.entries(FOLDER)) await writeFile(join(folder, name), text);
  await writeFile(join(folder, "long.ron"), patch('"n0": Reverb(input: "h"), "h": Noise(gain: 0.1)'));
  const run = (...words) => execFileSync(PATCHCUE, words, { cwd: folder });
  run("render", "long.ron", "-o", "long.wav", "--loop", "60");
  run("build", join(ROOT, "patches"), "-o", "library.cues");
  const library = await (await fetch(new URL("/patches/index.json", address))).json();
  const table = {};
  for (const [name, source] of Object.entries(loads(library))) {
    table[name] = await measureOne(browser, address, source);
  }
  return table;
}
