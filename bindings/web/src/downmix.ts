// The browser decodes audio files, so the runtime's own mix-down never sees them. This one has its weights.

type Samples = Float32Array<ArrayBuffer>;
type Weight = readonly [left: number, right: number];

const LEFT: Weight = [1, 0];
const RIGHT: Weight = [0, 1];
const MIDDLE: Weight = [Math.SQRT1_2, Math.SQRT1_2];
const BASS: Weight = [0, 0];
const SURROUNDS: Weight[] = [
  [Math.SQRT1_2, 0],
  [0, Math.SQRT1_2],
];

/** The usual speakers for each number of channels. */
const LAYOUTS: Record<number, Weight[]> = {
  3: [LEFT, RIGHT, MIDDLE],
  4: [LEFT, RIGHT, ...SURROUNDS],
  5: [LEFT, RIGHT, MIDDLE, ...SURROUNDS],
  6: [LEFT, RIGHT, MIDDLE, BASS, ...SURROUNDS],
  7: [LEFT, RIGHT, MIDDLE, BASS, MIDDLE, ...SURROUNDS],
  8: [LEFT, RIGHT, MIDDLE, BASS, ...SURROUNDS, ...SURROUNDS],
};

/** One or two channels, which cannot pass full scale. */
export function downmix(channels: Samples[]): Samples[] {
  if (channels.length <= 2) return channels;
  const weights = LAYOUTS[channels.length] ?? channels.map(() => MIDDLE);
  return ([0, 1] as const).map((side) => {
    const total = weights.reduce((sum, weight) => sum + weight[side], 0);
    const sums = new Float32Array(channels[0]?.length ?? 0);
    for (const [index, samples] of channels.entries()) {
      const share = (weights[index]?.[side] ?? 0) / total;
      for (let frame = 0; frame < sums.length; frame++) {
        sums[frame] = (sums[frame] as number) + share * (samples[frame] as number);
      }
    }
    return sums;
  });
}
