// Names the commit that a card shows, so that a move to Done approves no other.

/**
 * @param {Element | null} card a card, or its row in the list
 * @returns {string} "none" if it shows no commit
 */
export function shownCommit(card) {
  return card?.querySelector("[data-commit]")?.getAttribute("data-commit") ?? "none";
}
