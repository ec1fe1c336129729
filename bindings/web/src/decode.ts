// Audio files. The browser decodes them, so the player needs no decoder.

import { call } from "./calls.js";
import { downmix } from "./downmix.js";
import { loopOf } from "./loop.js";
import type { Preparer } from "./preparer.js";
import type { Bytes } from "./worklet.js";

/** The most samples that the main thread copies in one task. */
const SLICE_SAMPLES = 1 << 18;

/** Decodes a file, and gives it to the worker. */
export async function addAudio(preparer: Preparer, context: BaseAudioContext, path: string, file: Bytes) {
  const loop = loopOf(file);
  // At another rate than the file's, the loop's ends would fall between frames.
  const decoder = loop ? new OfflineAudioContext(1, 1, loop.rate) : context;
  const decoded = await decoder.decodeAudioData(file.buffer);
  const frames = Math.ceil(SLICE_SAMPLES / decoded.numberOfChannels);
  for (let start = 0; start < decoded.length; start += frames) {
    const channels = Array.from({ length: decoded.numberOfChannels }, (_, channel) => {
      const samples = new Float32Array(Math.min(frames, decoded.length - start));
      decoded.copyFromChannel(samples, channel, start);
      return samples;
    });
    const sides = downmix(channels).map((samples) => new Uint8Array(samples.buffer));
    await preparer.ask(call("add_samples", [], ...sides));
  }
  await preparer.ask(call("add_audio", [decoded.sampleRate, loop?.start ?? 0, loop?.end ?? 0], path));
}
