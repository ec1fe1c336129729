// The browser's decoder drops a file's loop points, so they are read here as the runtime reads them.

import type { Bytes } from "./worklet.js";

/** The frames that repeat, at the file's own rate. `end` is the first after them. */
export interface Loop {
  rate: number;
  start: number;
  end: number;
}

/** Tags come before the audio, but may follow a picture. */
const HEADER_BYTES = 1 << 20;
const OPUS_RATE = 48000;

const latin1 = new TextDecoder("latin1");

export function loopOf(bytes: Bytes): Loop | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const header = latin1.decode(bytes.subarray(0, HEADER_BYTES));
  if (header.startsWith("WAVE", 8)) return samplerLoop(view);
  const rate = taggedRate(view, header);
  return rate === undefined ? undefined : taggedLoop(view, header, rate);
}

/** The first loop of a WAV file's `smpl` chunk. */
function samplerLoop(view: DataView): Loop | undefined {
  const word = (at: number) => (at + 4 <= view.byteLength ? view.getUint32(at, true) : 0);
  const bodies = new Map<string, number>();
  for (let at = 12; at + 8 <= view.byteLength; at += 8 + word(at + 4) + (word(at + 4) % 2)) {
    bodies.set(latin1.decode(new Uint8Array(view.buffer, view.byteOffset + at, 4)), at + 8);
  }
  const format = bodies.get("fmt ");
  const sampler = bodies.get("smpl");
  if (format === undefined || sampler === undefined || word(sampler + 28) === 0) return undefined;
  const start = word(sampler + 44);
  const last = word(sampler + 48);
  return start < last ? { rate: word(format + 4), start, end: last + 1 } : undefined;
}

/** The rate of a FLAC, Vorbis or Opus file. */
function taggedRate(view: DataView, header: string): number | undefined {
  if (header.length < 64) return undefined;
  if (header.startsWith("fLaC")) return view.getUint32(18) >>> 12;
  if (header.startsWith("\x01vorbis", 28)) return view.getUint32(40, true);
  return header.startsWith("OpusHead", 28) ? OPUS_RATE : undefined;
}

/** `LOOPSTART` with `LOOPLENGTH` or `LOOPEND`, each in frames or as a time such as `1:02.5`. */
function taggedLoop(view: DataView, header: string, rate: number): Loop | undefined {
  const frames = (name: string) => {
    const tag = new RegExp(`LOOP[_-]?${name}=`, "i").exec(header);
    if (!tag) return 0;
    // A tag's length stands before it.
    const value = header.slice(tag.index + tag[0].length, tag.index + view.getUint32(tag.index - 4, true));
    if (/^\s*\d+\s*$/.test(value)) return Number(value);
    return Math.round(value.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0) * rate) || 0;
  };
  const start = frames("START");
  const length = frames("LENGTH");
  const end = length > 0 ? start + length : frames("END");
  return start > 0 || end > 0 ? { rate, start, end: end || Number.POSITIVE_INFINITY } : undefined;
}
