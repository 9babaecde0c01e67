// Telling the user what happened.
import { $ } from "dom";

let fading;

// Seen for a few seconds, and read by a screen reader.
export function tell(text, isRefusal = false) {
  const toast = $("#toast");
  toast.replaceChildren(text);
  toast.classList.toggle("refusal", isRefusal);
  clearTimeout(fading);
  fading = setTimeout(() => toast.replaceChildren(), 2500 + 60 * text.length);
}

// On a phone the message would lie over the buttons of a form that has just been opened.
addEventListener("focusin", ({ target }) => target.matches?.("textarea") && $("#toast").replaceChildren());

// For a screen reader alone.
export const announce = (text) => $("#spoken").replaceChildren(text);
