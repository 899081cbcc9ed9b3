// Says where each unsent comment belongs in the work that the page shows, and what a verdict sends for it.

import { ask } from "../server.js";
import { page } from "./dom.js";
import { kept } from "./kept.js";

/** @typedef {import("./dom.js").Place} Place */
/** @typedef {import("./kept.js").Draft} Draft */

// These are the server's limits.
export const mostComments = 200;
export const mostLines = 200;

export const shownRun = page.dataset.diffRun ?? "";

/** @type {Map<string, Place | null>} for the drafts on other work: where their lines are here, or null if they have changed */
const followed = new Map();

/** @param {string} id @returns {Place | null | undefined} undefined until the server has said */
export const placeNow = (id) => (kept.drafts[id].run === shownRun ? kept.drafts[id].place : followed.get(id));

/** Asks the server about the drafts that were written on other work. A draft itself keeps the place that it was given. */
export async function followDrafts() {
  const unplaced = Object.entries(kept.drafts).filter(([id]) => placeNow(id) === undefined);
  for (const from of new Set(unplaced.map(([, draft]) => draft.run))) {
    const batch = unplaced.filter(([, draft]) => draft.run === from);
    const places = JSON.stringify(batch.map(([, draft]) => draft.place));
    const found = JSON.parse(await ask(`${page.dataset.url}/places`, { from, to: shownRun, places }));
    for (const [i, [id]] of batch.entries()) followed.set(id, found[i]);
  }
}

/** @param {Draft} draft @returns {string | undefined} its suggestion, if that differs from its lines */
export function replacementOf({ words, code }) {
  return words.suggestion === null || words.suggestion === code.join("\n") ? undefined : words.suggestion;
}

/** @param {Draft} draft */
export const saysSomething = (draft) => draft.words.body.trim() !== "" || replacementOf(draft) !== undefined;

/** @returns {string[]} the ids of the drafts that a verdict would send, half-typed ones too */
export const unsent = () => Object.keys(kept.drafts).filter((id) => saysSomething(kept.drafts[id]));

/** @param {Place} place */
export function linesOf({ side, first, last }) {
  const lines = first === last ? `line ${last}` : `lines ${first} to ${last}`;
  return side === "old" ? `old ${lines}` : lines;
}

/** @param {string} text */
const indented = (text) => text.replace(/^/gm, "    ");

/** @param {Draft} draft */
function inSummary(draft) {
  const replacement = replacementOf(draft);
  const parts = [`About ${draft.place.path}, where an earlier attempt had:`, indented(draft.code.join("\n"))];
  if (draft.words.body.trim() !== "") parts.push(draft.words.body);
  if (replacement === "") parts.push("I suggested removing those lines.");
  else if (replacement !== undefined) parts.push("I suggested:", indented(replacement));
  return parts.join("\n\n");
}

/**
 * Returns a verdict's fields. A draft whose lines have changed goes at the end of the summary.
 * @param {string} summary
 * @param {string[]} ids
 */
export function fieldsFor(summary, ids) {
  const paragraphs = summary.trim() === "" ? [] : [summary];
  const comments = [];
  for (const id of ids) {
    const [draft, place] = [kept.drafts[id], placeNow(id)];
    if (!place) {
      paragraphs.push(inSummary(draft));
      continue;
    }
    const { path, side, first, last } = place;
    comments.push({
      path,
      side,
      start_line: first,
      line: last,
      body: draft.words.body,
      suggestion: replacementOf(draft),
    });
  }
  return { comment: paragraphs.join("\n\n"), comments: JSON.stringify(comments) };
}
