// Offers the time zones that the browser knows, and its own by one button.

const field = /** @type {HTMLInputElement} */ (document.getElementById("time_zone"));
const offer = /** @type {HTMLButtonElement} */ (document.getElementById("own-zone"));
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;

field.list?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));

function showOffer() {
  offer.hidden = field.value === own;
}

offer.textContent = `Use ${own}`;
offer.addEventListener("click", () => {
  field.value = own;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
});
field.addEventListener("input", showOffer);
showOffer();

export {};
