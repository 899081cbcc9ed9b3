// Loads each file's lines as it comes near, shows more of them on request, and folds it or marks it as viewed.

import { element } from "../keys.js";
import { ask, inTurn, parse } from "../server.js";
import { complain } from "../toast.js";
import { all, around, cellAt, files, keepingFocus, linkOf, messageOf, one, page, topEdge } from "./dom.js";
import { layout } from "./layout.js";
import { notedIn, place } from "./notes.js";

const loadsAtOnce = 4;
const aroundNotes = 2; // lines

/** @typedef {{side: string, first: number, last: number}} Stretch */

/** @type {Set<HTMLElement>} */
const near = new Set();
/** @type {Map<HTMLElement, Stretch[]>} the unchanged lines that the reader has asked for */
const unfolded = new Map();
/** @type {Map<HTMLElement, {layout: string, noted: string[], done: Promise<void>}>} the latest request for each file */
const requests = new Map();
let loading = 0;

/** @param {HTMLElement} file */
export const isFolded = (file) => "folded" in file.dataset;

/** @param {HTMLElement} file @returns {DOMStringMap} the addresses of the diff that it is in */
const diffOf = (file) => (around(file, "[data-lines]") ?? page).dataset;

/** @param {HTMLElement} file */
function addressOf(file) {
  const url = new URL(diffOf(file).lines ?? "", location.href);
  const noted = notedIn(file).map((at) => ({ ...at, first: at.first - aroundNotes, last: at.last + aroundNotes }));
  const stretches = [...(unfolded.get(file) ?? []), ...noted];
  for (const side of ["old", "new"]) {
    const ranges = stretches.filter((each) => each.side === side).map(({ first, last }) => `${first}-${last}`);
    if (ranges.length > 0) url.searchParams.set(side, [...new Set(ranges)].join());
  }
  url.searchParams.set("path", file.dataset.path ?? "");
  url.searchParams.set("hash", file.dataset.hash ?? "");
  url.searchParams.set("layout", layout());
  return url.href;
}

/** @param {HTMLElement} file */
function load(file) {
  const request = { layout: layout(), noted: notedIn(file).map(nameOf), done: Promise.resolve() };
  const isLatest = () => requests.get(file) === request;
  loading++;
  requests.set(file, request);
  request.done = ask(addressOf(file))
    .then((/** @type {string} */ html) => isLatest() && show(file, parse(html)))
    .catch((/** @type {unknown} */ failure) => isLatest() && showFailure(file, messageOf(failure)))
    .finally(() => {
      loading--;
      loadNear();
    });
  return request.done;
}

/** @param {Stretch} stretch */
const nameOf = ({ side, last }) => `${side} ${last}`;

/**
 * A file is loaded again for another layout, or for a note that has come since and whose line does not show.
 * @param {HTMLElement} file
 */
function isWanting(file) {
  const request = requests.get(file);
  if (!file.querySelector(".lines")) return false;
  if (request?.layout !== layout()) return true;
  return notedIn(file).some((at) => !request.noted.includes(nameOf(at)) && !cellAt(file, at.side, at.last));
}

/** Waits until a file has its lines. @param {HTMLElement} file */
export const loaded = (file) => (isWanting(file) ? load(file) : requests.get(file)?.done);

export function loadNear() {
  for (const file of near) {
    if (loading < loadsAtOnce && !isFolded(file) && isWanting(file)) load(file);
  }
}

/** @param {HTMLElement} file @param {HTMLElement} lines */
function show(file, lines) {
  const old = one(".lines", file);
  const before = file.getBoundingClientRect();
  const isAbove = ("loaded" in old.dataset ? before.bottom : before.top) < topEdge() - 2;
  const cursor = old.querySelector("td:focus");
  keepingFocus(() => {
    const notes = all(".note", file);
    old.replaceWith(lines);
    place(notes, file);
  });
  lines.querySelector("td.text")?.setAttribute("tabindex", "0");
  if (cursor instanceof HTMLElement) {
    const side = cursor.dataset.new ? "new" : "old";
    focusCell(cellAt(file, side, Number(cursor.dataset[side])), { preventScroll: true });
  }
  // What the reader is looking at stays where it is, also in a browser that does not see to that.
  if (isAbove) scrollBy(0, file.getBoundingClientRect().bottom - before.bottom);
}

/** @param {HTMLElement} file @param {string} message */
function showFailure(file, message) {
  const lines = one(".lines", file);
  const retry = element("button", { type: "button", onclick: () => load(file) }, "Try again");
  lines.querySelector(".notice")?.remove();
  lines.prepend(element("p", { className: "notice bad" }, element("span", { className: "grow" }, message), retry));
  if ("loaded" in lines.dataset) complain(message);
}

/** @param {HTMLElement | null | undefined} cell @param {FocusOptions} [options] */
export function focusCell(cell, options) {
  if (cell && !cell.hasAttribute("tabindex")) cell.tabIndex = -1;
  cell?.focus(options);
}

/** Shows the lines that a button in a gap stands for. @param {HTMLElement} button */
export async function expand(button) {
  const file = /** @type {HTMLElement} */ (around(button, ".file"));
  const [first, last] = [Number(button.dataset.first), Number(button.dataset.last)];
  unfolded.set(file, [...(unfolded.get(file) ?? []), { side: "new", first, last }]);
  await load(file);
  if (document.activeElement === document.body) focusCell(cellAt(file, "new", first), { preventScroll: true });
}

/** @param {HTMLElement} file @param {boolean} folded */
export function fold(file, folded) {
  const wasScrolledInto = file.getBoundingClientRect().top < topEdge();
  if (folded && file.contains(document.activeElement) && !around(document.activeElement, "header")) {
    one("h2 button", file).focus({ preventScroll: true });
  }
  file.toggleAttribute("data-folded", folded);
  one("h2 button", file).ariaExpanded = String(!folded);
  if (folded && wasScrolledInto) file.scrollIntoView();
  loadNear();
}

/** @param {HTMLElement} file @returns {HTMLInputElement} */
export const viewedBox = (file) => one("header input", file);

/** @param {HTMLElement} file @param {boolean} viewed */
function showViewed(file, viewed) {
  viewedBox(file).checked = viewed;
  linkOf(file)?.toggleAttribute("data-viewed", viewed);
  fold(file, viewed);
  const count = String(files.filter((each) => viewedBox(each).checked).length);
  one("#viewed progress").setAttribute("value", count);
  one("#viewed output").textContent = count;
}

/** @param {HTMLElement} file @param {boolean} viewed */
export function markViewed(file, viewed) {
  showViewed(file, viewed);
  inTurn(() => ask(`${diffOf(file).url}/viewed`, { hash: file.dataset.hash, viewed })).catch(
    (/** @type {unknown} */ failure) => {
      showViewed(file, !viewed);
      complain(`The mark was not saved. ${messageOf(failure)}`);
    },
  );
}

page.addEventListener("click", ({ target }) => {
  const [file, button] = [around(target, ".file"), around(target, "button")];
  if (file && button?.matches(".file > header button")) fold(file, !isFolded(file));
  if (button?.matches(".gap button")) expand(button);
});

page.addEventListener("change", ({ target }) => {
  const file = around(target, ".file");
  if (file && target === viewedBox(file)) markViewed(file, viewedBox(file).checked);
});

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      near[isIntersecting ? "add" : "delete"](/** @type {HTMLElement} */ (target));
      if (isIntersecting) target.classList.add("reached");
    }
    loadNear();
  },
  { rootMargin: "100% 0px" },
);
for (const file of files) {
  file.style.setProperty("--room", `${file.dataset.room}px`); // the content security policy allows no style attribute
  watcher.observe(file);
}
