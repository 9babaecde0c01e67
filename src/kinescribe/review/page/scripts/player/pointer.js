// The head that a name or pronoun means, shown beside the word.
import { $, clamp, element } from "dom";
import { face } from "faces";
import { called, on, point, spanOf, state, tracks } from "store";
import { clock } from "wording";

export function meaningOf(mention, written = clock) {
  const track = tracks.get(mention.track);
  return [
    called(mention.person),
    track
      ? `seen from ${spanOf(track)
          .map((time) => written(time))
          .join(" to ")}`
      : "not on screen",
  ];
}

export function startPointer() {
  const card = $("#pointer");
  addEventListener("keydown", ({ key }) => key === "Escape" && point(null));
  on("change", () => point(null));
  on("pointing", (anchor) => {
    const mention = state.pointed;
    card.hidden = !mention;
    if (!mention) return;
    const [name, where] = meaningOf(mention);
    const track = tracks.get(mention.track);
    const words = element("p", {}, element("strong", {}, name), element("small", {}, where));
    card.replaceChildren(...(track ? [face(track, mention.person)] : []), words);
    const word = anchor.getBoundingClientRect();
    const above = word.top - card.offsetHeight - 8;
    card.style.left = `${clamp(word.left, 8, innerWidth - card.offsetWidth - 8)}px`;
    card.style.top = `${above > 0 ? above : word.bottom + 8}px`;
  });
}
