// Keeps the lists of choices current in the forms that live updates leave alone.

/** Gives each select with data-follows the options of the element that it names, and keeps what was chosen. */
export function followChoices() {
  for (const select of document.querySelectorAll("select")) {
    const fresh = select.dataset.follows && document.getElementById(select.dataset.follows);
    if (!fresh || select.innerHTML === fresh.innerHTML) continue;
    const chosen = select.value;
    select.innerHTML = fresh.innerHTML;
    select.value = chosen;
    if (select.selectedIndex < 0) select.value = "";
  }
}
