// Says how many of a column's cards pass the filters. The count itself stays that of the whole column.

import { board, changes } from "./cards.js";
import { matching } from "./filters.js";

const rest = 1000;
let asking = false;
let outdated = false;
let counted = {}; // the server's last answer, and the filters that it was for

const partlyLoaded = (id) => board().querySelector(`[data-list="${id}"] + .more`);
const columns = () => (board().querySelector(".no-match") ? [...board().querySelectorAll("[data-folds]")].map(({ dataset }) => dataset.folds) : []);

changes.addEventListener("change", () => {
  for (const id of columns()) {
    if (!partlyLoaded(id)) show(id, board().querySelectorAll(`[data-list="${id}"] > .card`).length);
    else if (counted.search === location.search) show(id, counted.counts[id] ?? 0);
  }
  outdated = columns().some(partlyLoaded);
  if (!asking) count();
});

function show(id, passing) {
  document.getElementById(`count-${id}`).dataset.passing = passing;
}

// count asks the server about the long columns. It rests between times, since a busy plan changes all the time.
async function count() {
  asking = true;
  while (outdated) {
    outdated = false;
    const { search } = location;
    const found = await matching().catch(() => null); // the top bar says that the link is down
    if (found && search === location.search) {
      counted = { search, counts: found.counts };
      for (const id of columns().filter(partlyLoaded)) show(id, found.counts[id] ?? 0);
    }
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
  asking = false;
}
