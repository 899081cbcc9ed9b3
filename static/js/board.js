// Starts the board page.

import "./cap.js";
import "./counts.js";
import "./doing.js";
import "./editing.js";
import "./folds.js";
import "./selection.js";
import { holding } from "./cards.js";
import { hasTyping } from "./fields.js";
import { whenFiltered } from "./filters.js";
import { follow, reload, seen } from "./live.js";
import { panel } from "./panel.js";
import { addsUnsent } from "./quickadd.js";
import { keepCompany } from "./visits.js";

follow();
whenFiltered(reload);
keepCompany(seen);

addEventListener("beforeunload", (event) => {
  if (hasTyping(panel) || addsUnsent() || holding()) event.preventDefault();
});
