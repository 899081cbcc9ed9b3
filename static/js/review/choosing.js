// Chooses the lines to comment on: by a click or a drag on their numbers, by two taps, or from the cursor.

import { complain } from "../toast.js";
import { blankPlace, mayComment, startComment } from "./comments.js";
import { all, around, cellsOf, page } from "./dom.js";
import { mostLines } from "./drafts.js";
import { focusCell } from "./files.js";

/** @type {HTMLElement[]} from where the choice began, to where it has got */
let chosen = [];
let dragging = false;

/** @param {HTMLElement} cell @returns {HTMLElement[]} the lines that it stands among with no gap, in its own column */
export function stretchOf(cell) {
  const { cellIndex } = /** @type {HTMLTableCellElement} */ (cell);
  return all(`:scope > tr > td.text:nth-child(${cellIndex + 1})`, around(cell, "tbody") ?? cell);
}

/** Chooses the lines between two cells, if they are in one stretch. @param {HTMLElement} from @param {HTMLElement} to */
function choose(from, to) {
  const cells = stretchOf(from);
  const [start, end] = [cells.indexOf(from), cells.indexOf(to)];
  if (end < 0) return false;
  chooseNone();
  chosen = start <= end ? cells.slice(start, end + 1) : cells.slice(end, start + 1).reverse();
  for (const cell of chosen) cell.classList.add("chosen");
  return true;
}

export function chooseNone() {
  for (const cell of chosen) cell.classList.remove("chosen");
  chosen = [];
}

/** Takes the choice from where it began, or else from the cursor, to another line. @param {HTMLElement} cursor @param {HTMLElement} to */
export const extend = (cursor, to) => choose(chosen.at(-1) === cursor ? chosen[0] : cursor, to);

/** A comment is on one side: the new one, unless its lines have a removed one and no added one. @param {HTMLElement[]} cells */
function placeOf(cells) {
  /** @param {string} selector */
  const has = (selector) => cells.some((cell) => cell.matches(selector));
  /** @type {import("./dom.js").Side} */
  const side = has(".added") || (has("[data-new]") && !has(".removed[data-old]")) ? "new" : "old";
  const numbers = cells.map(({ dataset }) => Number(dataset[side])).filter(Boolean);
  const path = around(cells[0], ".file")?.dataset.path ?? "";
  return numbers.length > 0 ? { path, side, first: Math.min(...numbers), last: Math.max(...numbers) } : null;
}

/** Opens a comment on the chosen lines, or else on the cursor's. @param {HTMLElement} cursor @param {boolean} [suggesting] */
export function comment(cursor, suggesting = false) {
  const at = placeOf(chosen.includes(cursor) ? chosen : [cursor]);
  chooseNone();
  if (!at) complain("The whole change does not have this line. Comment on one near it, or say it in the summary.");
  else if (at.last - at.first >= mostLines) complain(`A comment can cover ${mostLines} lines. Choose fewer.`);
  else startComment(at, suggesting);
}

/** @param {EventTarget | null} target @returns {HTMLElement | null} the line that a cell, or a line's number, belongs to */
function lineOf(target) {
  let cell = around(target, ".note") ? null : around(target, "td.n, td.text");
  while (cell?.matches(".n")) cell = /** @type {HTMLElement | null} */ (cell.nextElementSibling);
  return cell;
}

/** Takes in the lines of a comment that is still blank. @param {HTMLElement} cell */
function widenTo(cell) {
  const blank = blankPlace();
  const cells = blank ? cellsOf(blank) : [];
  const isBelow = cells[0]?.compareDocumentPosition(cell) & Node.DOCUMENT_POSITION_FOLLOWING;
  const from = cells.at(isBelow ? 0 : -1);
  if (from) choose(from, cell);
}

let byTouch = false;

page.addEventListener("pointerdown", (event) => {
  const cell = lineOf(event.target);
  byTouch = event.pointerType !== "mouse";
  if (!cell || byTouch || event.button !== 0) return;
  if (!around(event.target, ".n") || !mayComment()) {
    chooseNone();
    if (!cell.hasAttribute("tabindex")) cell.tabIndex = -1; // so that the click puts the cursor there
    return;
  }
  event.preventDefault();
  dragging = choose(cell, cell);
  if (event.shiftKey) widenTo(cell);
});

page.addEventListener("pointerover", ({ target }) => {
  const cell = dragging && lineOf(target);
  if (cell) choose(chosen[0], cell);
});

addEventListener("pointerup", () => {
  if (!dragging) return;
  dragging = false;
  focusCell(chosen[0], { preventScroll: true });
  comment(chosen[0]);
});

// A finger that lands on a number may be about to scroll, so only its tap counts.
page.addEventListener("click", ({ target }) => {
  const cell = byTouch && around(target, ".n") && mayComment() && lineOf(target);
  if (!cell) return;
  choose(cell, cell);
  widenTo(cell);
  comment(cell);
});
