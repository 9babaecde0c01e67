// One sentence of the list.
import { button, element, icon } from "dom";
import { sentence } from "sentence";
import { hasNoGap, isEditable } from "store";
import { aloud, clock } from "wording";

const DOUBTFUL = 0.6;

export function row(cue) {
  const sureness = cue.edited ? "checked" : `${Math.round(cue.confidence * 100)}% sure`;
  const speech = (written) =>
    hasNoGap(cue) ? "no gap to say it in" : cue.spoken && `spoken at ${written(cue.spoken[0])}`;
  // The sentence comes first, so that a listener can go on as soon as they know it.
  const doubt = cue.doubt && `Look again. ${cue.doubt}`;
  const details = [doubt, sureness, speech(aloud), `from ${clock(cue.start)} for ${aloud(cue.end - cue.start)}`];
  const small = (kind, text) => text && element("span", { class: kind }, text);
  const control = (does, name, ...inside) => button({ "data-does": does, "aria-label": name, tabindex: -1 }, ...inside);
  return element(
    "li",
    { class: hasNoGap(cue) ? "cue unfit" : "cue", "data-id": cue.id },
    control("go", `${cue.text} ${details.filter(Boolean).join(", ")}`, clock(cue.start)),
    sentence(cue),
    element(
      "p",
      { class: "facts" },
      small(cue.edited ? "checked" : cue.confidence < DOUBTFUL ? "doubtful" : "", sureness),
      small("", cue.action),
      small("", cue.facts.cadence && `${cue.facts.cadence} steps a minute`),
      small(hasNoGap(cue) ? "warning" : "", speech(clock)),
    ),
    doubt && element("p", { class: "doubt" }, doubt),
  );
}

// Only the chosen row has these, which keeps a long list light.
export function rowTools(cue) {
  const tool = (does, name, picture) => button({ "data-does": does, "aria-label": name, title: name }, icon(picture));
  const editing = isEditable
    ? [(!cue.edited || cue.doubt) && tool("confirm", "Mark as right", "tick"), tool("edit", "Edit", "edit")]
    : [];
  return element("div", { class: "row-tools" }, tool("hear", "Play this sentence", "play"), editing);
}
