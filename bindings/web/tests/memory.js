// Added to a worklet before the player: it tells how much memory each wasm instance there has taken.
const memories = [];
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, parts) {
    const instance = new Instance(...parts);
    memories.push(instance.exports.memory);
    return instance;
  },
});
registerProcessor(
  "memory",
  class extends AudioWorkletProcessor {
    constructor() {
      super();
      this.port.onmessage = () => this.port.postMessage(memories.map(({ buffer }) => buffer.byteLength));
    }

    process() {
      return true;
    }
  },
);
