// The description as the page knows it, and the events that say when it changes.

export const data = JSON.parse(document.getElementById("data").textContent);
export const { source, shots, dialogue } = data.fixed;
export const isFilm = source.kind === "film";
export const isEditable = "standing" in data;
// The seconds that can be played. A page to share holds nothing outside the stretch that was described.
export const [FIRST, LAST] = (!isEditable && source.stretch) || [0, source.duration];
export const described = source.stretch ?? [0, source.duration];
export const isDescribed = (time) => described[0] - 0.01 <= time && time <= described[1];
export const tracks = new Map(
  data.fixed.tracks.filter((track) => track.boxes.length).map((track) => [track.id, track]),
);
export const state = { cues: [], people: new Map(), standing: data.standing, chosen: null, pointed: null };

const events = new EventTarget();
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export function on(names, listener) {
  for (const name of names.split(" ")) events.addEventListener(name, (event) => listener(event.detail));
}

// A cue that didn't change stays the same object, so that its row needn't be drawn again.
export function take(change) {
  const cues = new Map([...state.cues, ...change.cues].map((cue) => [cue.id, cue]));
  state.cues = change.order.map((id) => cues.get(id));
  state.people = new Map(change.people.map((person) => [person.id, person]));
  for (const [id, person] of Object.entries(change.owners)) if (tracks.has(id)) tracks.get(id).person = person;
  if (!chosenCue()) state.chosen = null;
  emit("change");
}

export const chosenCue = () => state.cues.find((cue) => cue.id === state.chosen);
export function choose(cue) {
  if (state.chosen === cue.id) return;
  state.chosen = cue.id;
  emit("choice");
}

// `mention` is null when nothing is pointed at.
export function point(mention, anchor) {
  state.pointed = mention;
  emit("pointing", anchor);
}

export const called = (id) => state.people.get(id)?.name ?? state.people.get(id)?.label ?? "somebody";
export const hasNoGap = (cue) => cue.spoken === null;
export const spanOf = (track) => [track.boxes[0][0], track.boxes.at(-1)[0]];

// The stretches that the draft marked, until somebody has written a sentence in them.
export const undescribed = () =>
  data.fixed.undescribed.filter(
    ([start, end]) => !state.cues.some((cue) => cue.edited && cue.start < end && start < cue.end),
  );

export function cuesAt(time) {
  const at = Math.min(time + 1e-4, LAST - 1e-3);
  return state.cues.filter((cue) => (cue.start <= at && at < cue.end) || (cue.spoken?.[0] <= at && at < cue.spoken[1]));
}
