// The sentences of the moment, under the picture.
import { $ } from "dom";
import { player } from "player";
import { light, sentence } from "sentence";
import { cuesAt, on } from "store";

const MOST = 3;

export function startCaption() {
  const caption = $("#caption");
  let shown = [];
  on("time change", () => {
    const cues = cuesAt(player.time).slice(-MOST);
    if (cues.length !== shown.length || cues.some((cue, at) => cue !== shown[at])) {
      caption.replaceChildren(...cues.map(sentence));
      caption.dataset.lines = cues.length;
      shown = cues;
    }
    light(caption, player.time);
  });
}
