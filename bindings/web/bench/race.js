// Each workload as Patchcue and as Chromium's own nodes, rendered offline. The times are nanoseconds
// for each voice and sample, best of several runs that take turns. Making the graph is not timed.

import { PatchcueNode } from "../dist/index.js";

const [RATE, SECONDS, VOICES, RUNS] = [48000, 2, 128, 15];
/** Low enough that the limiter rests. Chromium's voices have it in their envelopes. */
const GAIN = 1 / VOICES;

const between = (min, max) => min + (max - min) * Math.random();

function started(source, ...when) {
  source.start(...when);
  return source;
}

function sweep(param, from, to) {
  param.setValueAtTime(from, 0).exponentialRampToValueAtTime(to, 10);
}

/** Web Audio has no noise node, so each voice loops a shared buffer, which costs less than one would. */
const NOISE = new AudioBuffer({ length: 2 * RATE, sampleRate: RATE });
NOISE.copyToChannel(
  NOISE.getChannelData(0).map(() => between(-1, 1)),
  0,
);
const noise = (context) =>
  started(
    new AudioBufferSourceNode(context, { buffer: NOISE, loop: true }),
    0,
    Math.floor(between(0, RATE)) / RATE,
  );

/** Each connects one voice of bench/workloads to its envelope. A lowpass's Q is in decibels here. */
const WORKLOADS = {
  chime(context, fade) {
    for (const [frequency, gain] of [
      [523.25, 1],
      [659.25, 0.5],
      [783.99, 0.35],
      [1046.5, 0.2],
    ]) {
      const partial = started(new OscillatorNode(context, { frequency, detune: between(-50, 50) }));
      (gain === 1 ? partial : partial.connect(new GainNode(context, { gain }))).connect(fade);
    }
  },
  bang(context, fade) {
    noise(context)
      .connect(new BiquadFilterNode(context, { frequency: between(700, 745), Q: -3.01 }))
      .connect(fade);
  },
  laser(context, fade) {
    const tone = started(new OscillatorNode(context, { type: "square" }));
    sweep(tone.frequency, between(660, 700), 120);
    // Chromium's square is scaled by this.
    fade.scale = 1 / 0.848;
    tone.connect(fade);
  },
  whoosh(context, fade) {
    const air = new BiquadFilterNode(context, { Q: 6.02 });
    sweep(air.frequency, between(4000, 4250), 200);
    noise(context).connect(air).connect(fade);
  },
};

function theirs(context, name) {
  for (let voice = 0; voice < VOICES; voice++) {
    const fade = new GainNode(context);
    WORKLOADS[name](context, fade);
    fade.gain.setValueAtTime(0.3 * GAIN * (fade.scale ?? 1), 0).setTargetAtTime(0, 0, 4);
    fade.connect(context.destination);
  }
}

/** While one lives, the browser keeps the optimised code, as it would in a game. */
const warm = {};

async function ours(context, name) {
  const audio = await PatchcueNode.create(context);
  warm.audio ??= audio;
  audio.connect(context.destination);
  await audio.load("/bench/workloads", [name]);
  for (let voice = 0; voice < VOICES; voice++) audio.play(name, { gain: GAIN });
  await audio.stats();
  return audio;
}

async function run(build, name) {
  const context = new OfflineAudioContext(1, SECONDS * RATE, RATE);
  const audio = await build(context, name);
  const start = performance.now();
  const rendered = await context.startRendering();
  const nanoseconds = ((performance.now() - start) * 1e6) / (VOICES * rendered.length);
  if (audio !== warm.audio) audio?.dispose();
  const power = rendered.getChannelData(0).reduce((sum, sample) => sum + sample * sample, 0);
  return { nanoseconds, power };
}

export async function measure() {
  const table = {};
  for (const name of Object.keys(WORKLOADS)) {
    const [patchcue, chromium] = [[], []];
    for (let turn = 0; turn < RUNS; turn++) {
      patchcue.push(await run(ours, name));
      chromium.push(await run(theirs, name));
    }
    const best = (runs) => Math.min(...runs.map(({ nanoseconds }) => nanoseconds));
    const power = (runs) => runs.reduce((sum, { power }) => sum + power, 0);
    const rounded = (number) => Number(number.toFixed(2));
    table[name] = {
      Patchcue: rounded(best(patchcue)),
      Chromium: rounded(best(chromium)),
      "times faster": rounded(best(chromium) / best(patchcue)),
      "level apart, dB": rounded(10 * Math.log10(power(patchcue) / power(chromium))),
    };
  }
  return table;
}
