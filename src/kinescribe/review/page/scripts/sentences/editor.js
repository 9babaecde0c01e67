// The form that changes or adds a sentence. It opens in the list, so that the picture stays in reach.
import { $, button, element } from "dom";
import { cueFields } from "fields";
import { blankRow, focusOn, rowOf } from "list";
import { tell } from "messages";
import { pause, player } from "player";
import { attempt, send } from "server";
import { choose, chosenCue, emit, hasNoGap, on, source, state } from "store";
import { showTab } from "tabs";
import { clock } from "wording";

const NEW_SECONDS = 2;
let open = null;

const cueWith = (id) => state.cues.find((cue) => cue.id === id);
export const hasUnsentChanges = () => Boolean(open?.fields.isChanged());

// Resolves to whether nothing is left unsent. A form that is refused comes into view, with the reason.
export async function submitForm() {
  if (hasUnsentChanges()) await save();
  if (!hasUnsentChanges()) return true;
  showTab("cues");
  open.form.elements.text.focus();
  return false;
}

export function startEditor() {
  on("standing", followChange);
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
  if (await attempt({ kind: "DeleteCue", cue: cue.id }, `Deleted “${cue.text}” Undo brings it back.`))
    focusOn(state.cues[at] ?? state.cues.at(-1));
}

export const confirm = (cue) => attempt({ kind: "ChangeCue", cue: cue.id }, "Marked as right.");

// A change made meanwhile may draw the open form's row again, or delete it. What was typed stays.
function followChange() {
  if (!open) return;
  const { form, fields, cue: was } = open;
  const now = cueWith(was.id);
  if (was.id && !now && !fields.isChanged()) return close();
  if (was.id) open.cue = now ?? { ...was, id: undefined };
  if (was.id && !now) warn("The sentence was deleted meanwhile, so saving will add it again");
  else if (now && now.text !== was.text && form.elements.text.value !== was.text && !open.saving)
    warn(`Meanwhile it became “${now.text}” Saving will put your words in its place`);
  fields.follow(open.cue);
  if (!form.isConnected) {
    (rowOf(now) ?? blankRow(was.start)).append(form);
    if (open.saving || document.activeElement.closest(".cue") === form.parentElement) form.elements.text.focus();
  }
  emit("typing");
}

const warn = (reason) => open.problem.replaceChildren(`${reason}.`);

function close() {
  const home = open?.form.parentElement;
  if (home?.matches(".new")) home.remove();
  open?.form.remove();
  open = null;
  emit("typing");
}

function cancel() {
  if (hasUnsentChanges()) tell("Cancelled, so what you typed wasn't saved.");
  close();
  focusOn(chosenCue() ?? state.cues[0]);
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
  const [fields, problem] = [cueFields(cue), element("p", { class: "problem", role: "alert" })];
  const discard = () => {
    const stored = cueWith(open.cue.id);
    close();
    if (stored) remove(stored);
  };
  const buttons = [
    element("button", { class: "primary" }, cue.id ? "Save sentence" : "Add sentence"),
    button({ onclick: cancel }, "Cancel"),
    cue.id && button({ class: "danger", onclick: discard }, "Delete"),
  ];
  const form = element(
    "form",
    { class: "editor", "aria-label": cue.id ? "Edit the sentence" : "Add a sentence", autocomplete: "off" },
    cue.doubt && element("p", { class: "doubt" }, cue.doubt),
    fields.parts,
    element("div", { class: "foot" }, problem, element("div", { class: "buttons" }, buttons)),
  );
  form.onkeydown = onKey;
  form.onsubmit = (event) => {
    event.preventDefault();
    save();
  };
  form.oninput = () => problem.replaceChildren();
  for (const name of ["input", "change", "click"]) form.addEventListener(name, () => emit("typing"));
  open = { cue, form, fields, problem, saving: null };
  makeHome().append(form);
  form.elements.text.focus();
  form.elements.text.setSelectionRange(cue.text.length, cue.text.length);
  form.parentElement.scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  const AGAIN = "Press Escape again to discard what you typed";
  if (event.isComposing) return;
  if (event.key === "Escape" && !event.repeat)
    return hasUnsentChanges() && !open.problem.textContent.startsWith(AGAIN) ? warn(AGAIN) : cancel();
  if (event.key !== "Enter" || event.target.name !== "text") return;
  event.preventDefault();
  save();
}

// Nothing can be typed while it is on its way, since the form closes when the answer comes.
function save() {
  const own = open;
  const setBusy = (isBusy) => {
    own.form.ariaBusy = String(isBusy);
    for (const control of own.form.elements) control.readOnly = isBusy;
  };
  if (own.saving) return own.saving;
  setBusy(true);
  return (own.saving = submit(own).then((refusal) => {
    own.saving = null;
    setBusy(false);
    if (refusal && open === own) warn(refusal);
    else if (refusal) tell(`${refusal}.`, true);
  }));
}

// Resolves to the reason, if it was refused.
async function submit(own) {
  const order = await own.fields.order();
  if (typeof order === "string") return order;
  const [was, known] = [cueWith(order.cue), new Set(state.cues.map((one) => one.id))];
  const isIdle = was?.edited && !was.doubt && !own.fields.isChanged();
  const { refusal, effects = "" } = isIdle ? {} : await send(order);
  if (refusal) return refusal;
  const made = was ? cueWith(was.id) : state.cues.find((one) => !known.has(one.id));
  if (open === own) {
    close();
    focusOn(made);
  }
  tell(`${outcome(was, made, order)}${effects}`);
}

function outcome(was, made, order) {
  const substance = (cue) => JSON.stringify({ ...cue, edited: undefined, confidence: undefined, doubt: undefined });
  const isSame = was && substance(was) === substance(made);
  const isTicked = !was?.edited || was.doubt;
  return [
    !was ? "Added." : !isSame ? "Changed." : isTicked ? "Marked as right." : "Nothing changed.",
    hasNoGap(made) && "There is no gap to say it in. Shorten it, or move it.",
    made.spoken && order.spoken_from === "nearest" && `The nearest gap is at ${clock(made.spoken[0], 2)}.`,
    made.action && made.text !== was?.text && `Its action is “${made.action}”.`,
    made.doubt,
  ]
    .filter(Boolean)
    .join(" ");
}
