// Pictures of heads. They are asked for in batches, and only once they come into view.
import { colourOf } from "colours";
import { element } from "dom";
import { data, isEditable } from "store";

const BATCH = 12;
const known = new Map(Object.entries(data.faces ?? {}));
const waiting = new Set();
let isAsking = false;

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) isIntersecting ? waiting.add(target) : waiting.delete(target);
  ask();
});

export function face(track, person) {
  const frame = element("span", { class: "face", "--person": colourOf(person), "data-track": track?.id });
  if (known.has(track?.id)) fill(frame);
  else if (track && isEditable && data.picture) watcher.observe(frame);
  return frame;
}

function fill(frame) {
  const jpeg = known.get(frame.dataset.track);
  if (jpeg) frame.replaceChildren(element("img", { alt: "", src: `data:image/jpeg;base64,${jpeg}` }));
  watcher.unobserve(frame);
  waiting.delete(frame);
}

async function ask() {
  if (isAsking) return;
  isAsking = true;
  while (waiting.size) {
    const frames = [...waiting].slice(0, BATCH);
    const query = new URLSearchParams(frames.map((frame) => ["track", frame.dataset.track]));
    // A face that can't be had stays blank. The player says what is wrong with the film.
    const found = await fetch(`faces?${query}`)
      .then((response) => response.json())
      .catch(() => ({}));
    for (const [track, jpeg] of Object.entries(found)) known.set(track, jpeg);
    frames.forEach(fill);
  }
  isAsking = false;
}
