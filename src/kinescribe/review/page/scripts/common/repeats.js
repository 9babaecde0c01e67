// A double click, or a key that is held down, acts once.
import { on } from "store";

let [pressed, hasSent, heldKey] = [null, false, null];

// Until it is let go, this key neither acts again nor types into a field that it has opened.
export const ignoreWhileHeld = (event) => (heldKey = event.code);

export function startRepeats() {
  on("sending", () => (hasSent = true));
  for (const name of ["mousedown", "click", "dblclick"]) addEventListener(name, onClick, true);
  addEventListener("keydown", onKey, true);
}

// The second click is dropped if the first made an edit, or brought something else under the pointer.
function onClick(event) {
  const control = event.target.closest?.("button, a");
  if (event.detail % 2) {
    if (event.type === "mousedown") [pressed, hasSent] = [control, false];
  } else if (event.detail && pressed && (hasSent || control !== pressed)) drop(event);
}

function onKey(event) {
  if (!event.repeat) heldKey = null;
  else if (event.key === "Enter" || event.code === heldKey) drop(event);
}

function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
