// What the tests use inside the page.

import { PatchcueNode } from "../dist/index.js";
import { playGame } from "./game/scene.js";

const RATE = 48000;

async function connected(context, options) {
  const audio = await PatchcueNode.create(context, options);
  audio.connect(context.destination);
  return audio;
}

/** The interleaved samples, as bytes, of what `perform` does with a node. */
async function offline(seconds, perform, { rate = RATE, channels = 2, speakers } = {}) {
  const context = new OfflineAudioContext(channels, Math.round(seconds * rate), rate);
  const audio = await connected(context, { speakers });
  await perform(audio);
  await audio.stats();
  const rendered = await context.startRendering();
  audio.dispose();
  const planes = Array.from({ length: channels }, (_, channel) => rendered.getChannelData(channel));
  const sample = (_, at) => planes[at % channels][Math.floor(at / channels)];
  return new Uint8Array(new Float32Array(channels * rendered.length).map(sample).buffer);
}

/** A node on a running context, and a list that gains each block that it plays. */
async function recorded(options) {
  const context = new AudioContext({ sampleRate: RATE });
  await context.audioWorklet.addModule("recorder.js");
  const [recorder, blocks] = [new AudioWorkletNode(context, "recorder"), []];
  recorder.port.onmessage = ({ data }) => blocks.push(data);
  recorder.connect(context.destination);
  const audio = await PatchcueNode.create(context, options);
  audio.connect(recorder);
  return { context, audio, blocks };
}

async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 10));
}

async function failure(action) {
  try {
    await action();
  } catch (error) {
    return `${error.name} ${error.kind}: ${error.message}`;
  }
  return "nothing was thrown";
}

/** Shows `see` each message that is posted to a port, and drops those for which it gives false. */
function spyOn(port, see) {
  const post = port.postMessage.bind(port);
  port.postMessage = (message, transfer) => (message && see(message) === false) || post(message, transfer);
}

const loadRig = (audio) => audio.load("../../rig/sounds", ["motor", "fast", "mixer"]);

// Made before any gesture.
const early = new AudioContext();
await connected(early);
Object.assign(globalThis, { connected, offline, recorded, until, failure, spyOn, loadRig, playGame, early });
console.log(`ready, ${early.state}`);
