// Draws the unsent comments, and lets the reviewer write, edit and remove them.

import { composing, element } from "../keys.js";
import { newNonce } from "../server.js";
import { complain } from "../toast.js";
import { all, around, cellsOf, one, page } from "./dom.js";
import { linesOf, mostComments, placeNow, replacementOf, saysSomething, shownRun, unsent } from "./drafts.js";
import { focusCell } from "./files.js";
import { keep, kept, keptChanges } from "./kept.js";
import { place, placeOf, remove } from "./notes.js";

/** @typedef {import("./dom.js").Place} Place */
/** @typedef {import("./kept.js").Draft} Draft */

/** @type {HTMLTemplateElement | null} it is there for those who may review */
const template = document.querySelector("#comment-template");

/** @type {Map<string, HTMLElement>} by the id of its draft */
const boxes = new Map();

export const mayComment = () => document.querySelector("#verdict[data-open]") !== null;

/** @param {HTMLElement} cell @returns {string} its line, with the characters that its marks stand for */
function textOf(cell) {
  const copy = /** @type {HTMLElement} */ (cell.cloneNode(true));
  for (const mark of all("[data-code]", copy)) {
    mark.replaceWith(String.fromCodePoint(Number.parseInt(mark.dataset.code ?? "", 16)));
  }
  return (copy.textContent ?? "").replace(/\r$/, "");
}

/** @returns {string | undefined} the id of a comment that has been opened, and has nothing in it yet */
const blankOne = () =>
  Object.keys(kept.drafts).find((id) => !kept.drafts[id].before && !saysSomething(kept.drafts[id]));

/** @returns {Place | null | undefined} */
export function blankPlace() {
  const id = blankOne();
  return id ? placeNow(id) : null;
}

/** Opens a new comment, in place of any that is still blank. @param {Place} at @param {boolean} [suggesting] */
export function startComment(at, suggesting = false) {
  if (unsent().length >= mostComments) return complain(`A review holds ${mostComments} comments. Send these first.`);
  const [id, blank, cells] = [newNonce(), blankOne(), cellsOf(at)];
  const code = cells.map(textOf);
  const replaceable = at.side === "new" && !cells.some((cell) => "cut" in cell.dataset);
  if (suggesting && !replaceable) complain("A suggestion can replace only new lines that show in full.");
  const words = { body: "", suggestion: suggesting && replaceable ? code.join("\n") : null };
  keep(({ drafts }) => {
    if (blank) delete drafts[blank];
    drafts[id] = { run: shownRun, place: at, code, replaceable, words, editing: true };
  });
  fieldOf(id, words.suggestion === null ? "body" : "suggestion").focus();
  boxes.get(id)?.scrollIntoView({ block: "nearest" });
}

/** @param {string} id @param {string} name @returns {HTMLTextAreaElement} */
const fieldOf = (id, name) => one(`[data-field-of=${name}]`, boxes.get(id));

/** @param {string} kind @param {string[]} lines */
const snippet = (kind, lines) => lines.map((line) => element("div", { className: `text ${kind}` }, line));

/** @param {HTMLElement} box @param {string} id @param {Draft} draft */
function draw(box, id, draft) {
  /** @param {string} name */
  const part = (name) => one(`[data-part=${name}]`, box);
  const [now, replacement, { body, suggestion }] = [placeNow(id), replacementOf(draft), draft.words];
  const at = now ?? draft.place;
  Object.assign(box.dataset, at);
  box.toggleAttribute("data-outdated", !now);
  box.toggleAttribute("data-editing", draft.editing);
  box.ariaLabel = `Your comment on ${linesOf(at)}`;
  part("place").replaceChildren("Your comment on ", element("bdi", { className: "path" }, `${at.path}, `), linesOf(at));
  part("code").replaceChildren(...snippet("", draft.code));
  part("outdated").hidden = now !== null;
  part("range-hint").hidden = saysSomething(draft);
  part("body").textContent = body;
  part("replacement").hidden = suggestion === null;
  const added = snippet("added", replacement ? replacement.split("\n") : []);
  part("suggestion").replaceChildren(
    ...(replacement === undefined ? [] : [...snippet("removed", draft.code), ...added]),
  );
  for (const [name, text] of Object.entries({ body, suggestion })) {
    if (fieldOf(id, name).value !== (text ?? "")) fieldOf(id, name).value = text ?? "";
  }
  const suggest = one("[value=suggest]", box);
  suggest.hidden = !draft.replaceable;
  suggest.textContent = suggestion === null ? "Suggest a change" : "Drop the suggestion";
}

/** @type {WeakMap<HTMLElement, string>} what each box was last drawn from */
const drawnFrom = new WeakMap();

export function drawComments() {
  if (!template) return;
  const gone = [...boxes].filter(([id]) => !(id in kept.drafts));
  for (const [id] of gone) boxes.delete(id);
  remove(gone.map(([, box]) => box));
  const moved = [];
  for (const [id, draft] of Object.entries(kept.drafts)) {
    const box = boxes.get(id) ?? one(".note", document.importNode(template.content, true));
    const source = JSON.stringify({ draft, now: placeNow(id) });
    if (drawnFrom.get(box) === source) continue;
    if (!box.isConnected || "outdated" in box.dataset) moved.push(box);
    box.id = `comment-${id}`;
    boxes.set(id, box);
    drawnFrom.set(box, source);
    draw(box, id, draft);
  }
  place(moved);
  listComments();
}

function listComments() {
  const items = unsent().map((id) => {
    const { place: at, words } = kept.drafts[id];
    const name = element("bdi", {}, at.path.split("/").at(-1));
    const link = element("a", { href: `#comment-${id}` }, name, ` ${linesOf(placeNow(id) ?? at)}`);
    return element(
      "li",
      {},
      link,
      element("p", { className: "hint", dir: "auto" }, words.body || "A suggested change"),
    );
  });
  document.getElementById("pending-list")?.replaceChildren(...items);
  document.getElementById("pending-count")?.replaceChildren(...(items.length > 0 ? [String(items.length)] : []));
}

/** @param {string} id @param {(draft: Draft) => void} edit */
const change = (id, edit) => keep(({ drafts }) => drafts[id] && edit(drafts[id]));

/** Closes a comment's editor, or takes it away, and puts the cursor back on its line. @param {string} id @param {() => void} close */
function leave(id, close) {
  const box = /** @type {HTMLElement} */ (boxes.get(id));
  const cell = "outdated" in box.dataset ? undefined : cellsOf(placeOf(box)).at(-1);
  close();
  if (cell) focusCell(cell);
  else box.focus();
}

/** @param {string} id */
function discard(id) {
  if (saysSomething(kept.drafts[id]) && !confirm("Remove this comment? It has not been sent.")) return;
  leave(id, () => keep(({ drafts }) => delete drafts[id]));
}

/** @type {Record<string, (id: string) => void>} by the value of its button */
const actions = {
  keep(id) {
    if (!saysSomething(kept.drafts[id])) return fieldOf(id, "body").focus();
    leave(id, () => change(id, (draft) => Object.assign(draft, { editing: false, before: { ...draft.words } })));
  },
  cancel(id) {
    const { before, words } = kept.drafts[id];
    if (!before) return discard(id);
    if (JSON.stringify(before) !== JSON.stringify(words) && !confirm("Drop your edits to this comment?")) return;
    leave(id, () => change(id, (draft) => Object.assign(draft, { editing: false, words: before })));
  },
  edit(id) {
    change(id, (draft) => Object.assign(draft, { editing: true }));
    fieldOf(id, "body").focus();
  },
  suggest(id) {
    const isNew = kept.drafts[id].words.suggestion === null;
    if (replacementOf(kept.drafts[id]) !== undefined && !confirm("Drop the lines that you have suggested?")) return;
    change(id, (draft) => Object.assign(draft.words, { suggestion: isNew ? draft.code.join("\n") : null }));
    fieldOf(id, isNew ? "suggestion" : "body").focus();
  },
  remove: discard,
};

/** @param {EventTarget | null} target */
const idAround = (target) => around(target, ".pending")?.id.replace("comment-", "");

page.addEventListener("click", ({ target }) => {
  const [id, action] = [idAround(target), around(target, "button")?.getAttribute("value")];
  if (id && action) actions[action](id);
});

page.addEventListener("input", ({ target }) => {
  const id = idAround(target);
  if (!id || !(target instanceof HTMLTextAreaElement)) return;
  change(id, (draft) => Object.assign(draft.words, { [target.dataset.fieldOf ?? ""]: target.value }));
});

page.addEventListener("keydown", (event) => {
  const id = idAround(event.target);
  if (!id || !kept.drafts[id].editing || composing(event)) return;
  const adds = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (!adds && event.key !== "Escape") return;
  event.preventDefault();
  actions[adds ? "keep" : "cancel"](id);
});

keptChanges.addEventListener("change", drawComments);
