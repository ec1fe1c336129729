// Carries parcels from the main thread to the worklet, in order.
//
// A port copies what it is sent, even what is transferred, and the copy costs the audio thread time. So
// a parcel goes in parts, each of whole pieces. Several are on their way at once, because some
// browsers' worklets are slow to answer.

import { type Bytes, pieceEnd } from "./worklet.js";

/** A part ends with the piece that takes it past this. */
const PART_BYTES = 1 << 16;
const PARTS_AT_ONCE = 16;
/** The steps of unpacking that the worklet takes at a time while it makes no sound. */
const STEPS_AT_REST = 64;

/** Sends the worklet a request, and waits until that is done. */
type Ask = (request: { parcel: Bytes } | { steps: number }) => Promise<unknown>;

export class Courier {
  /** Settles when the last parcel has been sent. */
  #sent: Promise<unknown> = Promise.resolve();
  /** The latest parts, oldest first. Each settles when it has been unpacked, or has failed. */
  readonly #latest: Promise<unknown>[] = [];
  #waitingParts = 0;
  #isHurrying = false;

  constructor(
    private readonly ask: Ask,
    private readonly context: BaseAudioContext,
  ) {}

  /** Settles when the worklet has unpacked it. */
  async deliver(parcel: Bytes): Promise<void> {
    const sent = this.#sent.then(() => this.#send(parcel));
    this.#sent = sent;
    await Promise.all(await sent);
  }

  async #send(parcel: Bytes): Promise<Promise<unknown>[]> {
    const parts = [];
    for (let start = 0, end = 0; start < parcel.length; start = end) {
      while (end < parcel.length && end - start < PART_BYTES) end = pieceEnd(parcel, end);
      if (this.#latest.length === PARTS_AT_ONCE) await this.#latest.shift();
      const unpacked = this.ask({ parcel: parcel.slice(start, end) });
      parts.push(unpacked);
      this.#waitingParts++;
      this.#latest.push(unpacked.catch(() => {}).then(() => this.#waitingParts--));
      // A failure also fails the part, which reports it.
      this.#hurry().catch(() => {});
    }
    return parts;
  }

  /**
   * The worklet takes a step after each block, however slow it is to answer. This asks for more steps
   * between those, which are the only ones while the context is suspended.
   */
  async #hurry(): Promise<void> {
    if (this.#isHurrying) return;
    this.#isHurrying = true;
    while (this.#waitingParts > 0) {
      await this.ask({ steps: this.context.state === "running" ? 1 : STEPS_AT_REST });
    }
    this.#isHurrying = false;
  }
}
