// What every page that follows a socket shares: the sign that says if it is live, and the wait before trying again.

export const closedSignedOut = 4401;
const closedRoleLowered = 4403;
export const closedPlanLost = 4404;
export const longestSilence = 40_000; // the server speaks every 15 s

const words = { live: "Live", stale: "Reconnecting. This page may be out of date." };

const pollingNotice = `<button type="button" popovertarget="link-why">Websockets are blocked. Updating every 2 s</button>
<span id="link-why" popover><b>This page is up to date, but changes take a moment to show.</b>
<span>The server answers, but something on the way, most likely a proxy, does not let websockets through. So the page asks for
changes every 2 seconds, and goes back to a websocket by itself once it can.</span>
<span>Whoever runs the proxy can mend this, by having it pass on the Upgrade and Connection headers over HTTP/1.1.</span></span>`;

export function showLink(state) {
  const sign = document.getElementById("link");
  if (sign.dataset.state === state) return;
  sign.dataset.state = state;
  if (state === "polling") sign.innerHTML = pollingNotice;
  else sign.textContent = words[state];
}

// roleQuery has the server close the socket once the reader has less than the role that the page was drawn for.
export const roleQuery = () => `role=${document.getElementById("link").dataset.role}`;

// redrawIfLowered loads the page again after such a close. It tries once, so that someone who stays to copy their text can.
export function redrawIfLowered(code) {
  if (code !== closedRoleLowered) return;
  document.getElementById("link").dataset.role = "viewer";
  location.reload();
}

// backoff is partly random, so that pages which lost one server do not all come back at once.
export const backoff = (failures, longest = 10_000) => Math.min(longest, 400 * 2 ** failures) * (0.5 + Math.random() / 2);
