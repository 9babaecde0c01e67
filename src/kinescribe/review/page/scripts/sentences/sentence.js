// A sentence whose words know their times, and whose names know their people.
import { colourOf } from "colours";
import { element } from "dom";
import { seek } from "player";
import { choose, isFilm, point, spanOf, state, tracks } from "store";

const parts = new WeakMap();
export const partOf = (span) => parts.get(span);

export function sentence(cue) {
  const spans = runsOf(cue).map(({ text, word, mention }) => {
    if (!word && !mention) return text;
    const kinds = [word && "word", mention && "mention"].filter(Boolean).join(" ");
    const span = element("span", { class: kinds, "--person": mention && colourOf(mention.person) }, text);
    parts.set(span, { cue, word, mention });
    return span;
  });
  return element("p", { class: "sentence", dir: "auto" }, spans);
}

// Stretches of text that share a word and a mention. Spans count code points, as Python does.
function runsOf(cue) {
  const letters = [...cue.text].map((text) => ({ text }));
  let searched = 0;
  for (const word of isFilm && !cue.action ? [] : cue.words) {
    const at = cue.text.indexOf(word.text, searched);
    if (at < 0) continue;
    searched = at + word.text.length;
    const first = [...cue.text.slice(0, at)].length;
    for (const letter of letters.slice(first, first + [...word.text].length)) letter.word = word;
  }
  for (const mention of isFilm || state.people.size > 1 ? cue.mentions : []) {
    if (mention.by_hand && !mention.person) continue;
    for (const letter of letters.slice(...mention.span)) letter.mention = mention;
  }
  const runs = [];
  for (const letter of letters) {
    const last = runs.at(-1);
    if (last && last.word === letter.word && last.mention === letter.mention) last.text += letter.text;
    else runs.push(letter);
  }
  return runs;
}

export function light(container, time) {
  for (const span of container.querySelectorAll(".word")) {
    const { start, end } = parts.get(span).word;
    span.classList.toggle("now", start <= time + 1e-4 && time + 1e-4 < end);
    span.classList.toggle("coming", time + 1e-4 < start);
  }
}

// To when a word happens, or to the first moment of the cue in which a name's head is seen.
export function jumpTo(span) {
  const { cue, word, mention } = parts.get(span);
  const track = tracks.get(mention?.track);
  const [first, last] = track ? spanOf(track) : [cue.start, cue.end];
  choose(cue);
  seek(word ? word.start : Math.min(Math.max(cue.start, first), last));
}

export function startPointing() {
  addEventListener("click", ({ target }) => parts.has(target) && jumpTo(target));
  addEventListener("pointerover", ({ target }) => {
    const mention = parts.get(target)?.mention ?? null;
    if (mention !== state.pointed) point(mention, target);
  });
}
