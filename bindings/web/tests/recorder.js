// Passes on each block that reaches it, with the time of day.
registerProcessor(
  "recorder",
  class extends AudioWorkletProcessor {
    process([[left]]) {
      if (left) this.port.postMessage({ time: Date.now(), samples: left.slice() });
      return true;
    }
  },
);
