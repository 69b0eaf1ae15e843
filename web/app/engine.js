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
  if (!(error instanceof EngineError)) console.warn(error);
  const fault =
    error instanceof EngineError ? error.fault : { message: "something went wrong", help: "reload the page" };
  /** @param {string} text */
  const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
  return [fault.message, fault.help].flatMap((text) => (text ? [sentence(text)] : [])).join(" ");
}

/**
 * @param {string} address
 * @param {number} seconds After so many, the server is taken to hang.
 * @returns {Lane}
 */
function server(address, seconds) {
  return async (body, signal) => {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), 1000 * seconds);
    const read = async () => {
      const response = await fetch(address, {
        method: "POST",
        body,
        signal: AbortSignal.any([late.signal, signal ?? late.signal]),
      });
      return { isGood: response.ok, text: await response.text() };
    };
    const { isGood, text } = await read()
      .catch(() => {
        signal?.throwIfAborted();
        throw new EngineError({ message: "the server does not answer", help: "start `movespace play` again" });
      })
      .finally(() => clearTimeout(timer));
    if (!isGood) throw new EngineError({ message: text });
    return text;
  };
}

/**
 * One of the site's files.
 * @template T
 * @param {string} address
 * @param {(response: Response) => Promise<T>} read
 */
function download(address, read) {
  const help = "reload the page; if that does not help, tell whoever runs the site";
  return fetch(address, { cache: "no-cache" })
    .then(read)
    .catch(() => {
      throw new EngineError({ message: `the site's file ${address.split("?")[0]} is missing or damaged`, help });
    });
}

/**
 * A worker cannot be interrupted, so it is ended, and the next request starts another.
 * @param {WebAssembly.Module} module
 * @returns {Lane}
 */
function workers(module) {
  /** @type {Worker | undefined} */
  let kept;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @type {Lane} */
  const send = async (request, signal) => {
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
        worker.postMessage({ module, request });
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

/** Gives the site, once its engine answers. */
export async function connect() {
  /** @type {Site} */
  const site = await download("site.json", (response) => response.json());
  if (site.engine) {
    const compile = async (/** @type {Response} */ response) => WebAssembly.compile(await response.arrayBuffer());
    const module = await download(`${site.engine}?${site.sources}`, compile);
    lanes = { move: workers(module), search: workers(module) };
  } else {
    lanes = { move: server("engine/move", 12), search: server("engine/search", 70) };
  }
  if ((await ask("version", {})).sources !== site.sources) {
    throw new EngineError({ message: "the site and its engine are of different versions", help: "reload the page" });
  }
  return site;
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
