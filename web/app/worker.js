// Runs the WebAssembly engine. The other side is bindings/wasm.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} movespace_text
 * @property {() => number} movespace_answer
 */

/** @type {Exports | undefined} */
let engine;

/** @param {MessageEvent<{module: WebAssembly.Module, request: string}>} event */
self.onmessage = async ({ data: { module, request } }) => {
  try {
    const imports = { movespace: { milliseconds: () => performance.now() } };
    engine ??= /** @type {Exports} */ ((await WebAssembly.instantiate(module, imports)).exports);
    const { memory, movespace_text, movespace_answer } = engine;
    /** @param {number} length */
    const text = (length) => {
      // The memory may grow, and so get another buffer.
      const start = movespace_text(length) >>> 0;
      return new Uint8Array(memory.buffer, start, length);
    };
    const bytes = new TextEncoder().encode(request);
    text(bytes.length).set(bytes);
    self.postMessage(new TextDecoder().decode(text(movespace_answer())));
  } catch {
    self.postMessage(null);
  }
};
