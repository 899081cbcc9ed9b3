// A feature's page. Its files load as on the review page, and regions.js keeps the rest of it current.

import { command } from "../keys.js";
import { all, topEdge } from "./dom.js";
import { loadNear } from "./files.js";
import { layoutChanges } from "./layout.js";

const cards = () => all(".feature-card");

/** @param {HTMLElement} card @returns {number} how far below the bar it starts */
const offsetOf = (card) => Math.round(card.getBoundingClientRect().top - topEdge());

/** @param {HTMLElement | undefined} card */
function goTo(card) {
  card?.scrollIntoView();
  card?.focus({ preventScroll: true });
}

const hasCards = () => cards().length > 0;

command("n", "Next card", () => goTo(cards().find((card) => offsetOf(card) > 1)), hasCards);
command("p", "Previous card", () => goTo(cards().findLast((card) => offsetOf(card) < -1)), hasCards);

layoutChanges.addEventListener("change", loadNear);
