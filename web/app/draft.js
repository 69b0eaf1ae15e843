// What the workshop keeps for as long as its tab is open: the text, the texts that it replaced, and the levels so far.

const MOST_EARLIER = 30;

/** @type {Record<string, unknown>} For a browser whose storage is full or switched off. */
const memory = {};

/**
 * @template T
 * @param {string} name
 * @param {T} initial
 */
function kept(name, initial) {
  const key = `movespace ${name} 1 ${location.pathname}`;
  return {
    /** @returns {T} */
    get() {
      try {
        memory[key] ??= JSON.parse(sessionStorage.getItem(key) ?? "null");
      } catch {}
      return /** @type {T} */ (memory[key] ?? initial);
    },
    /** @param {T} value */
    set(value) {
      memory[key] = value;
      try {
        sessionStorage.setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}

export const draft = kept("draft", /** @type {string | null} */ (null));
export const earlier = kept("earlier", /** @type {string[]} */ ([]));
export const collected = kept("levels", /** @type {Collected[]} */ ([]));

/** @param {string} text Takes the place of the draft, which can be brought back. */
export function replaceDraft(text) {
  const old = draft.get();
  if (old !== null && old !== text) earlier.set([...earlier.get(), old].slice(-MOST_EARLIER));
  draft.set(text);
}

/** The draft goes to the far end of the earlier texts, so that this loses nothing either. */
export function bringBack() {
  const texts = [draft.get() ?? "", ...earlier.get()];
  draft.set(texts.pop() ?? "");
  earlier.set(texts);
}
