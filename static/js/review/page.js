// The review page: its keys, and what it does when it opens.

import { command, composing, explain } from "../keys.js";
import { chooseNone, comment } from "./choosing.js";
import { drawComments, mayComment } from "./comments.js";
import { around, files, one, page } from "./dom.js";
import { followDrafts } from "./drafts.js";
import { expand, fold, isFolded, loaded, loadNear, markViewed, viewedBox } from "./files.js";
import { chooseLayout, layout, layoutChanges } from "./layout.js";
import * as moving from "./moving.js";
import { openVerdict } from "./verdict.js";

const { currentFile, cursor } = moving;

let shifted = false;
addEventListener("keydown", ({ shiftKey }) => (shifted = shiftKey), { capture: true });

/**
 * Adds a command that acts on something, and is offered only while there is one.
 * @param {string} keys
 * @param {string} label
 * @param {() => HTMLElement | null | undefined | false} find
 * @param {(found: HTMLElement) => unknown} run
 */
const commandOn = (keys, label, find, run) =>
  command(keys, label, () => run(/** @type {HTMLElement} */ (find())), find);

/** @param {HTMLElement} file */
function toggleViewed(file) {
  const viewed = !viewedBox(file).checked;
  markViewed(file, viewed);
  if (viewed) moving.goToFile(files.slice(files.indexOf(file)).find((each) => !viewedBox(each).checked));
}

const lineToComment = () => mayComment() && cursor();

commandOn("n", "Next file", currentFile, () => moving.stepFile(1));
commandOn("p", "Previous file", currentFile, () => moving.stepFile(-1));
commandOn("v", "Mark the file as viewed, and go on", currentFile, toggleViewed);
commandOn("x", "Fold or unfold the file", currentFile, (file) => fold(file, !isFolded(file)));
commandOn("j", "Next line", currentFile, () => moving.stepLine(1, shifted));
commandOn("k", "Previous line", currentFile, () => moving.stepLine(-1, shifted));
explain("Arrows", "Move the cursor, and change sides");
explain("Shift J or K", "Choose several lines");
commandOn("e", "Show more lines", moving.nearestExpander, expand);
commandOn("c", "Comment on the lines", lineToComment, (line) => comment(line));
commandOn("s", "Suggest a change", lineToComment, (line) => comment(line, true));
commandOn("t", "Next thread or comment", () => one(".note:not([data-resolved])"), moving.stepNote);
commandOn("u", "Unified or side by side", currentFile, () => chooseLayout(layout() === "split" ? "unified" : "split"));
commandOn("r", "Request changes", () => one("#send"), openVerdict);
commandOn(
  "a",
  "Go to Approve",
  () => one("#approve"),
  (button) => button.focus(),
);
explain("Ctrl+Enter", "Add a comment, or send a reply or the review");

/** @type {Record<string, (line: HTMLElement) => unknown>} these work also when letters are not shortcuts */
const cursorKeys = {
  ArrowDown: () => moving.stepLine(1, shifted),
  ArrowUp: () => moving.stepLine(-1, shifted),
  ArrowLeft: () => moving.stepSide(0),
  ArrowRight: () => moving.stepSide(-1),
  Enter: (line) => mayComment() && comment(line),
  Escape: chooseNone,
};

page.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const [line, withControl] = [cursor(), event.ctrlKey || event.metaKey];
  if (line && target === line && key in cursorKeys && !withControl && !event.altKey) {
    event.preventDefault();
    cursorKeys[key](line);
  }
  if (!(target instanceof HTMLTextAreaElement) || !target.form || composing(event)) return;
  if (key === "Escape") around(target, ".thread")?.querySelector("summary")?.focus();
  if (key === "Enter" && withControl && !event.repeat) one("#send, .reply > button", target.form)?.click();
});

page.addEventListener("click", (event) => {
  const hash = around(event.target, "a[href^='#']")?.getAttribute("href");
  if (!hash || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  history.replaceState(null, "", hash);
  around(event.target, ".menu")?.removeAttribute("open");
  moving.goTo(hash);
});

addEventListener("hashchange", () => moving.goTo(location.hash));
addEventListener("scroll", moving.markCurrent, { passive: true });
layoutChanges.addEventListener("change", loadNear);

drawComments();
followDrafts()
  .then(drawComments)
  .then(loadNear, () => {}); // state.js tries again
// The first file need not wait for the page to be laid out.
const first = files.find((file) => !isFolded(file));
if (first && !location.hash) loaded(first);
moving.goTo(location.hash);
