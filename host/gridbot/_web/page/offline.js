// Has the service worker keep the site, and says whether it does.

import { whyNoBoard } from "./board/board.js";
import { find } from "./dom.js";
import { notify } from "./messages.js";

export async function keepForOffline() {
  if (!isSecureContext) {
    notify(whyNoBoard());
    return;
  }
  try {
    await navigator.serviceWorker.register("service-worker.js");
    await navigator.serviceWorker.ready;
    find("#offline").textContent = "This browser has saved gridbot, so it now works offline too.";
  } catch {
    find("#offline").textContent = "This browser does not let gridbot be saved for use offline.";
  }
}
