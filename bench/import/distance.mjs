// How far apart two sounds are: third-octave levels in 43 ms frames.

const FRAME_SECONDS = 2048 / 48000;
const FFT_SIZE = 4096;
/** From 100 Hz to 12.8 kHz. */
const BANDS = Array.from({ length: 22 }, (_, band) => 100 * 2 ** (band / 3));
const FLOOR_DB = 40;

/**
 * Transforms in place.
 * @param {Float64Array} real
 * @param {Float64Array} imaginary
 */
function fft(real, imaginary) {
  for (let index = 0, mirror = 0; index < FFT_SIZE; index++) {
    if (index < mirror) [real[index], real[mirror]] = [real[mirror], real[index]];
    let bit = FFT_SIZE >> 1;
    for (; mirror & bit; bit >>= 1) mirror ^= bit;
    mirror |= bit;
  }
  for (let half = 1; half < FFT_SIZE; half *= 2) {
    for (let step = 0; step < half; step++) {
      const cos = Math.cos((Math.PI * step) / half);
      const sin = -Math.sin((Math.PI * step) / half);
      for (let a = step, b = step + half; b < FFT_SIZE; a += 2 * half, b += 2 * half) {
        const re = real[b] * cos - imaginary[b] * sin;
        const im = real[b] * sin + imaginary[b] * cos;
        real[b] = real[a] - re;
        imaginary[b] = imaginary[a] - im;
        real[a] += re;
        imaginary[a] += im;
      }
    }
  }
}

/**
 * The level of each band of each Hann window, in decibels. Windows overlap by half.
 * @param {ArrayLike<number>} samples
 * @param {number} rate
 */
export function levels(samples, rate) {
  const size = Math.round(FRAME_SECONDS * rate);
  const cells = [];
  for (let frame = 0; (frame * FRAME_SECONDS * rate) / 2 < samples.length; frame++) {
    const start = Math.round((frame * FRAME_SECONDS * rate) / 2);
    const [real, imaginary] = [new Float64Array(FFT_SIZE), new Float64Array(FFT_SIZE)];
    // jsfxr gives a NaN for a stage of no length; it plays as 0.
    for (let n = 0; n < size; n++) real[n] = (samples[start + n] || 0) * Math.sin((Math.PI * n) / size) ** 2;
    fft(real, imaginary);
    for (const centre of BANDS) {
      const [low, high] = [-1, 1].map((side) => (centre * 2 ** (side / 6) * FFT_SIZE) / rate);
      let power = 0;
      for (let bin = Math.round(low); bin <= Math.round(high); bin++) {
        const share = Math.min(high, bin + 0.5) - Math.max(low, bin - 0.5);
        power += share * (real[bin] ** 2 + imaginary[bin] ** 2);
      }
      cells.push(10 * Math.log10(power / size / FFT_SIZE + 1e-20));
    }
  }
  return cells;
}

/**
 * The mean absolute difference, over the cells in which either is above the floor.
 * @param {number[]} original
 * @param {number[]} other
 */
export function distance(original, other) {
  const floor = original.reduce((a, b) => Math.max(a, b), -200) - FLOOR_DB;
  let [sum, count] = [0, 0];
  for (let cell = 0; cell < Math.max(original.length, other.length); cell++) {
    const [a, b] = [original, other].map((cells) => Math.max(cells[cell] ?? floor, floor));
    if (a > floor || b > floor) [sum, count] = [sum + Math.abs(a - b), count + 1];
  }
  return sum / Math.max(count, 1);
}
