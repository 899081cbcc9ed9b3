// What the review page's scripts share: the page itself, and the places in it that a comment can name.

/** @typedef {"old" | "new"} Side */
/** @typedef {{path: string, side: Side, first: number, last: number}} Place */

/**
 * Returns an element that the server always draws.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T}
 */
export const one = (selector, root = document) => /** @type {T} */ (root.querySelector(selector));

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {T[]}
 */
export const all = (selector, root = document) => /** @type {T[]} */ ([...root.querySelectorAll(selector)]);

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {EventTarget | null | undefined} target
 * @param {string} selector
 * @returns {T | null}
 */
export const around = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

export const page = one("#main");
export const files = all(".file");

const filesByPath = new Map(files.map((file) => [file.dataset.path, file]));

/** @param {string | undefined} path */
export const fileAt = (path) => filesByPath.get(path);

/** @param {HTMLElement} file @returns {HTMLElement} its link in the tree, which a feature's page lacks */
export const linkOf = (file) => one(`#tree a[href="#${file.id}"]`);

/** @param {HTMLElement} file @param {Side} side @param {number} number @returns {HTMLElement | null} */
export const cellAt = (file, side, number) => file.querySelector(`td[data-${side}="${number}"]`);

/**
 * @param {Place} place
 * @param {HTMLElement} [file] on a feature's page, several cards may change one path
 * @returns {HTMLElement[]} those of its lines that show
 */
export function cellsOf({ path, side, first, last }, file = fileAt(path)) {
  if (!file) return [];
  return all(`td[data-${side}]`, file).filter(({ dataset }) => {
    const number = Number(dataset[side]);
    return first <= number && number <= last;
  });
}

/** The height at which the page's bar ends. */
export const topEdge = () => one(".review-bar").offsetHeight;

/** @param {unknown} failure */
export const messageOf = (failure) => /** @type {Error} */ (failure).message;

/** Runs something that may move the element that has the focus, and gives it the focus again. @param {() => void} work */
export function keepingFocus(work) {
  const focused = document.activeElement;
  work();
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}
