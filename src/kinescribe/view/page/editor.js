// The form that changes or adds a sentence. It opens in the list, so that the picture stays in reach.
import { $, button, choice, element, field } from "dom";
import { blankRow, focusOn, rowOf } from "list";
import { tell } from "messages";
import { pause, player } from "player";
import { attempt, send } from "server";
import { called, choose, chosenCue, hasNoGap, isFilm, on, source, state } from "store";
import { showTab } from "tabs";
import { clock, secondsIn } from "wording";

const NEW_SECONDS = 2;
let open = null;

export const hasUnsentChanges = () => Boolean(open?.form.isConnected && Object.keys(open.changes()).length);

// A change made meanwhile may draw the open form's row again, or delete it. What was typed stays.
export function startEditor() {
  on("standing", () => {
    if (!open || open.form.isConnected) return;
    if (!Object.keys(open.changes()).length) return close();
    (rowOf(open.cue) ?? blankRow(open.cue.start)).append(open.form);
    if (open.form.ariaBusy) open.form.elements.text.focus();
  });
  $("#add").onclick = add;
}

export const edit = (cue) => openForm(cue, () => rowOf(cue));

export function add() {
  const start = Math.max(Math.min(player.time, source.duration - 0.5), 0);
  openForm({ text: "", start, end: Math.min(start + NEW_SECONDS, source.duration), mentions: [] }, () =>
    blankRow(start),
  );
}

export async function remove(cue) {
  const at = state.cues.findIndex((one) => one.id === cue.id);
  if (!(await attempt({ kind: "DeleteCue", cue: cue.id }, "Deleted. Undo brings it back."))) return;
  if (open?.cue.id === cue.id) close();
  focusOn(state.cues[at] ?? state.cues.at(-1));
}

export const confirm = (cue) => attempt({ kind: "ChangeCue", cue: cue.id }, "Marked as right.");

function close() {
  const home = open?.form.parentElement;
  if (home?.matches(".new")) home.remove();
  open?.form.remove();
  open = null;
}

function openForm(cue, makeHome) {
  showTab("cues");
  if (hasUnsentChanges()) {
    open.form.elements.text.focus();
    return tell("Save or cancel this sentence first.", true);
  }
  close();
  pause();
  if (cue.id) choose(cue);
  const problem = element("p", { class: "problem", role: "alert" });
  const cancel = () => {
    close();
    focusOn(chosenCue() ?? state.cues[0]);
  };
  const form = element(
    "form",
    { class: "editor", "aria-label": cue.id ? "Edit the sentence" : "Add a sentence", autocomplete: "off" },
    fieldsOf(cue),
    problem,
    element(
      "div",
      { class: "buttons" },
      element("button", { class: "primary" }, cue.id ? "Save sentence" : "Add sentence"),
      button({ onclick: cancel }, "Cancel"),
      cue.id && button({ class: "danger", onclick: () => remove(cue) }, "Delete"),
    ),
  );
  const values = () => Object.fromEntries(new FormData(form));
  const first = values();
  const changes = () => Object.fromEntries(Object.entries(values()).filter(([name, value]) => value !== first[name]));
  form.onkeydown = (event) => {
    if (event.key === "Escape") cancel();
    if (event.key !== "Enter" || event.target.name !== "text" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    const refusal = await submit(cue, cue.id ? changes() : values());
    form.ariaBusy = null;
    if (refusal) problem.replaceChildren(`${refusal}.`);
  };
  open = { cue, form, changes };
  makeHome().append(form);
  form.elements.text.focus();
  form.elements.text.setSelectionRange(cue.text.length, cue.text.length);
  form.parentElement.scrollIntoView({ block: "nearest" });
}

function fieldsOf(cue) {
  const people = [...state.people.keys()].map((id) => [id, called(id)]);
  const mentions = (isFilm || people.length > 1 ? cue.mentions : []).map((mention, at) => {
    const words = [...cue.text].slice(...mention.span).join("");
    return field(
      `“${words}” means`,
      choice([["", "none of these"], ...people], mention.person, { name: `meant${at}` }),
    );
  });
  const action = element("input", {
    name: "action",
    value: cue.action,
    maxlength: 200,
    placeholder: "from the sentence",
  });
  return [
    field("Sentence", element("textarea", { name: "text", rows: 2, maxlength: 2000, dir: "auto" }, cue.text)),
    element("div", { class: "pair" }, timeField("Start", "start", cue.start), timeField("End", "end", cue.end)),
    element(
      "div",
      { class: "pair" },
      isFilm ? timeField("Speak at", "spoken_from", cue.spoken?.[0]) : field("Action", action),
      mentions,
    ),
  ];
}

function timeField(label, name, time) {
  const input = element("input", { name, value: time !== undefined && clock(time, 2), placeholder: "nearest gap" });
  const now = () => (input.value = clock(player.time, 2));
  return element(
    "div",
    { class: "time" },
    field(label, input),
    button({ "aria-label": `${label} now, at the playhead`, onclick: now }, "Now"),
  );
}

// Resolves to the reason, if it was refused.
async function submit(cue, typed) {
  const order = cue.id ? { kind: "ChangeCue", cue: cue.id } : { kind: "AddCue" };
  for (const [name, value] of Object.entries(typed)) {
    if (name.startsWith("meant")) order.meant = cue.mentions.map((_, at) => typed[`meant${at}`] ?? null);
    else if (name === "text" || name === "action") order[name] = value;
    else if (name === "spoken_from" && !value.trim()) continue;
    else if (Number.isNaN((order[name] = secondsIn(value))))
      return `“${value}” is not a time; write it as 75.5 or 1:15.5`;
  }
  const known = new Set(state.cues.map((one) => one.id));
  const { refusal, effects } = await send(order);
  if (refusal) return refusal;
  const made = state.cues.find((one) => (cue.id ? one.id === cue.id : !known.has(one.id)));
  close();
  focusOn(made);
  const advice = hasNoGap(made) ? ", but there is no gap to say it in. Shorten it, or move it" : "";
  tell(`${cue.id ? "Changed" : "Added"}${advice}.${effects}`);
}
