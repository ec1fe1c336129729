// The longest step, in milliseconds, that a load gives the audio thread. A worklet has no fine clock,
// so the steps are noted on their way there and timed here, on fresh instances, best of several.

import { PatchcueNode } from "../dist/index.js";
import { call, text } from "../dist/link.js";
import { Engine } from "../dist/worklet.js";

const RUNS = 5;

const patch = (nodes, more = "") => ({
  "a.ron": `Patch(version: 1, nodes: {${nodes}}, output: "n0", ${more})`,
});
const chain = (count) =>
  patch(
    Array.from(
      { length: count },
      (_, n) => `"n${n}": ${n + 1 < count ? `Biquad(input: "n${n + 1}")` : "Noise()"}`,
    ),
    "voices: (limit: 8)",
  );

const LOADS = {
  "the library": async (audio) => audio.load("/patches", await (await fetch("/patches/index.json")).json()),
  "60 s of capture": (audio) =>
    audio.loadFiles(
      patch(
        '"n0": Grains(source: "c"), "c": Capture(input: "r", length: 60), "r": Reverb(input: "h"), "h": Noise()',
      ),
    ),
  "100 nodes": (audio) => audio.loadFiles(chain(100)),
  "1,000 nodes": (audio) => audio.loadFiles(chain(1000)),
  "4,096 nodes": (audio) => audio.loadFiles(chain(4096)),
  "a reverb in 32 voices": (audio) => audio.loadFiles(patch('"n0": Reverb(input: "h"), "h": Noise()')),
  "a reverb in 256 voices": (audio) =>
    audio.loadFiles(patch('"n0": Reverb(input: "h"), "h": Noise()', "voices: (limit: 256)")),
};

async function stepsOf(load) {
  const audio = await PatchcueNode.create(new OfflineAudioContext(2, 128, 48000));
  const [steps, post] = [[], audio.port.postMessage.bind(audio.port)];
  audio.port.postMessage = (request) => {
    steps.push(request.call);
    post(request);
  };
  const start = performance.now();
  await load(audio);
  return { steps, whole: performance.now() - start };
}

export async function measure() {
  const module = await WebAssembly.compile(await (await fetch("../dist/patchcue.wasm")).arrayBuffer());
  const table = {};
  for (const [name, load] of Object.entries(LOADS)) {
    const { steps, whole } = await stepsOf(load);
    const times = steps.map(() => Number.POSITIVE_INFINITY);
    for (let run = 0; run < RUNS; run++) {
      const engine = new Engine(await WebAssembly.instantiate(module));
      engine.call(call("create", [48000, 0n]));
      for (const [index, step] of steps.entries()) {
        const start = performance.now();
        engine.call(step);
        times[index] = Math.min(times[index], performance.now() - start);
      }
    }
    const longest = times.indexOf(Math.max(...times));
    table[name] = {
      "whole load": Math.round(whole),
      steps: steps.length,
      "longest step": Number(times[longest].toFixed(1)),
      "which is": `${steps[longest][0]} ${steps[longest][0] === "load_cue" ? text(steps[longest][2][0]) : ""}`,
    };
  }
  return table;
}
