// The way to the engine: a local server, or workers that run it as WebAssembly.
// Searches have a lane of their own, so that a move never waits for one.

/** @typedef {(request: string, signal?: AbortSignal) => Promise<string>} Lane */

/** @type {{move: Lane, search: Lane}} */
let lanes;

export class EngineError extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.fault = fault;
  }
}

/**
 * An error as a sentence or two.
 * @param {unknown} error
 */
export function explain(error) {
  const fault = error instanceof EngineError ? error.fault : { message: String(error), help: "reload the page" };
  /** @param {string} text */
  const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
  return [fault.message, fault.help].flatMap((text) => (text ? [sentence(text)] : [])).join(" ");
}

/**
 * @param {string} address
 * @returns {Lane}
 */
function server(address) {
  return async (body, signal) => {
    const response = await fetch(address, { method: "POST", body, signal }).catch(() => {
      signal?.throwIfAborted();
      throw new EngineError({ message: "the server does not answer", help: "start `movespace play` again" });
    });
    const text = await response.text();
    if (!response.ok) throw new EngineError({ message: text });
    return text;
  };
}

/**
 * A worker cannot be interrupted, so it is ended, and the next request starts another.
 * @param {Promise<WebAssembly.Module>} module
 * @returns {Lane}
 */
function workers(module) {
  /** @type {Worker | undefined} */
  let kept;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @type {Lane} */
  const send = async (request, signal) => {
    const compiled = await module;
    signal?.throwIfAborted();
    const worker = kept ?? new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const done = new AbortController();
    kept = undefined;
    try {
      const answer = await new Promise((resolve, reject) => {
        const fail = () => reject(new EngineError({ message: "the engine failed, perhaps for lack of memory" }));
        signal?.addEventListener("abort", () => reject(signal.reason), { signal: done.signal });
        worker.onmessage = ({ data }) => (typeof data === "string" ? resolve(data) : fail());
        worker.onerror = fail;
        worker.postMessage({ module: compiled, request });
      });
      kept = worker;
      return answer;
    } finally {
      done.abort();
      if (!kept) worker.terminate();
    }
  };
  return (request, signal) => {
    const answer = queue.then(() => send(request, signal));
    queue = answer.catch(() => {});
    return answer;
  };
}

/** @param {Site} site */
export async function connect(site) {
  if (site.engine) {
    const bytes = fetch(`${site.engine}?${site.sources}`).then((response) => response.arrayBuffer());
    const module = bytes.then((bytes) => WebAssembly.compile(bytes));
    lanes = { move: workers(module), search: workers(module) };
  } else {
    lanes = { move: server("engine/move"), search: server("engine/search") };
  }
  if ((await ask("version", {})).sources !== site.sources) {
    throw new EngineError({ message: "the site and its engine are of different versions", help: "reload the page" });
  }
}

/**
 * With a signal, the question is one that may take long, and the signal cancels it.
 * @template {keyof Questions} Name
 * @param {Name} name
 * @param {Questions[Name][0]} details
 * @param {AbortSignal} [signal]
 * @returns {Promise<Questions[Name][1]>}
 */
export async function ask(name, details, signal) {
  const lane = signal ? lanes.search : lanes.move;
  const answer = JSON.parse(await lane(JSON.stringify({ [name]: details }), signal));
  signal?.throwIfAborted();
  if (answer.error) throw new EngineError(answer.error);
  return answer;
}
