// The sentences of the moment, under the picture.
import { $, element } from "dom";
import { player } from "player";
import { light, sentence } from "sentence";
import { cuesAt, isDescribed, on } from "store";

const MOST = 3;
// Shares of the usual size of type. Past the last, the caption takes room from the picture, and then it scrolls.
const SIZES = [1, 0.86, 0.73];

export function startCaption() {
  const caption = $("#caption");
  const outside = element("p", { class: "hint" }, "This part was not described.");
  let shown = [];
  on("time change", () => {
    const cues = cuesAt(player.time).slice(-MOST);
    const now = cues.length || isDescribed(player.time) ? cues : [outside];
    if (now.length !== shown.length || now.some((one, at) => one !== shown[at])) {
      caption.replaceChildren(...(cues.length ? cues.map(sentence) : now));
      fit(caption);
      shown = now;
    }
    light(caption, player.time);
  });
  addEventListener("resize", () => fit(caption));
}

function fit(caption) {
  const usualHeight = parseFloat(getComputedStyle(caption).minHeight);
  for (const size of SIZES) {
    caption.style.setProperty("--size", size);
    if (caption.scrollHeight <= usualHeight + 1) break;
  }
  if (caption.scrollHeight > caption.clientHeight + 1) caption.tabIndex = 0;
  else caption.removeAttribute("tabindex");
}
