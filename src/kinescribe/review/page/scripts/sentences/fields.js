// The fields of a sentence's form, and the edit that they make. What they show is what is saved.
import { button, element, field, setText } from "dom";
import { player } from "player";
import { ask } from "server";
import { isFilm, source } from "store";
import { tieFields } from "ties";
import { clock, secondsIn } from "wording";

const OTHER = "other";
const timeText = (time) => (time === undefined ? "" : clock(time, 2));
const valuesOf = (cue) => ({
  text: cue.text,
  start: timeText(cue.start),
  end: timeText(cue.end),
  ...(isFilm ? { spoken_from: timeText(cue.spoken?.[0]) } : { action: cue.action ?? "" }),
});

export function cueFields(cue) {
  const controls = {};
  for (const [name, value] of Object.entries(valuesOf(cue))) {
    const [tag, maxlength] = name === "text" ? ["textarea", 2000] : ["input", 200];
    controls[name] = Object.assign(element(tag, { name, maxlength }), { value });
  }
  const { text, action } = controls;
  text.dir = "auto";
  if (isFilm) controls.spoken_from.placeholder = "nearest gap";
  const ties = tieFields(text, cue, read);
  const reads = element("p", { class: "hint reads", role: "status", dir: "auto" });
  const kept = element("span");
  const disown = button({ onclick: toOther }, "It's another move");
  const keptNote = element("p", { class: "hint kept", hidden: true }, kept, disown);
  let [reading, isQueued, isActionTyped] = [Promise.resolve(), false, false];
  const changed = () => Object.keys(controls).filter((name) => controls[name].value !== valuesOf(cue)[name]);

  // The server says how it would take the sentence, so that every rule about English stays in one place.
  function read() {
    if (isQueued) return;
    isQueued = true;
    reading = reading.then(async () => {
      isQueued = false;
      const typed = { text: text.value, ...ties.chosen(), ...(isActionTyped && { action: action.value }) };
      const answer = await ask({ kind: "Preview", cue: cue.id, start: cue.start, ...typed });
      if (answer) show(answer);
    });
  }

  function show(answer) {
    ties.show(answer);
    setText(reads, answer.text === answer.typed ? "" : `It will read: ${answer.text}`);
    if (!action) return;
    const isKept = !isActionTyped && answer.action === OTHER && ![undefined, null, OTHER].includes(cue.action);
    keptNote.hidden = !isKept;
    setText(kept, `These words name no action, so it stays “${cue.action}”.`);
    action.placeholder = answer.action ?? "";
    if (!isActionTyped) action.value = isKept ? cue.action : (answer.action ?? "");
  }

  function toOther() {
    action.value = OTHER;
    action.focus();
    action.select();
    action.oninput();
  }

  // Resolves to the edit, or to the reason why there is none.
  async function order() {
    await reading;
    const made = { kind: cue.id ? "ChangeCue" : "AddCue", cue: cue.id, ...ties.chosen() };
    for (const name of cue.id ? changed() : Object.keys(controls)) {
      const { value } = controls[name];
      if (name === "text" || name === "action") made[name] = value;
      else if (name === "spoken_from" && !value.trim()) made[name] = cue.id && "nearest";
      else if (Number.isNaN((made[name] = secondsIn(value))))
        return `“${value}” is not a time; write it as 75.5 or 1:15.5`;
    }
    if (action && "text" in made) made.action = action.value;
    return made;
  }

  // The cue has changed under the form. Only the fields that nobody has typed in go along.
  function follow(now) {
    const typedIn = changed();
    cue = now;
    for (const [name, value] of Object.entries(valuesOf(cue)))
      if (!typedIn.includes(name)) controls[name].value = value;
    read();
  }

  text.oninput = read;
  if (action)
    action.oninput = () => {
      isActionTyped = true;
      read();
    };
  read();
  const last = isFilm ? timeField("Speak at", controls.spoken_from) : field("Action", action);
  const parts = [
    field("Sentence", text),
    ties.performer,
    ties.part,
    reads,
    element("div", { class: "pair" }, timeField("Start", controls.start), timeField("End", controls.end)),
    element("div", { class: "pair" }, last),
    keptNote,
  ];
  return { parts, order, follow, isChanged: () => changed().length > 0 || ties.isChanged() };
}

function timeField(label, input) {
  const now = () => (input.value = clock(Math.min(player.time, source.duration), 2));
  return element(
    "div",
    { class: "time" },
    field(label, input),
    button({ "aria-label": `${label} now, at the playhead`, onclick: now }, "Now"),
  );
}
