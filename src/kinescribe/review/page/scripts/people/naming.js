// The form that names a person. What is typed in it is kept until the server has it, however the page is drawn again.
import { $, choice, element, field } from "dom";
import { tell } from "messages";
import { send } from "server";
import { called, emit, state, tracks } from "store";
import { showTab } from "tabs";

const PRONOUNS = [["", "not known"], ...["he", "she", "they"].map((pronoun) => [pronoun, pronoun])];
// The person, and only those fields that differ from theirs.
let typed = { id: null, changes: {} };
let saving = null;
let heir = null;

export const hasUnsentName = () => Object.keys(typed.changes).length > 0;

function storedOf(id) {
  const { name, pronoun, label } = state.people.get(id);
  return { name: name ?? "", pronoun: pronoun ?? "", label };
}

function note(id, values) {
  const stored = state.people.has(id) ? storedOf(id) : {};
  typed = { id, changes: Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== stored[name])) };
  emit("typing");
}

export function namingForm(id) {
  note(id, typed.changes);
  const values = { ...storedOf(id), ...typed.changes };
  const text = (name) => element("input", { name, value: values[name], maxlength: 200, dir: "auto" });
  const pronoun = choice(PRONOUNS, values.pronoun, { name: "pronoun" });
  const save = element("button", { class: "primary" }, "Save person");
  const form = element(
    "form",
    { id: "naming", "aria-label": "Name this person", autocomplete: "off" },
    element("div", { class: "pair" }, field("Name", text("name")), field("Pronoun", pronoun)),
    element("div", { class: "line" }, field("With no name, called", text("label")), save),
    element("p", { class: "problem", role: "alert" }),
  );
  form.oninput = () => note(id, Object.fromEntries(new FormData(form)));
  form.onkeydown = ({ key, isComposing }) => {
    if (key !== "Escape" || isComposing) return;
    for (const [name, value] of Object.entries(storedOf(id))) form.elements[name].value = value;
    note(id, {});
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (hasUnsentName()) submitName();
    else tell("Nothing was changed.");
  };
  return form;
}

// If the person goes with this edit, what was typed for them is for `to`.
export async function carryingName(to, edit) {
  heir = to;
  return edit.finally(() => (heir = null));
}

// For when the form's person has gone: by a merge, by an undo, or in another window.
export function orphanName() {
  if (heir) return note(heir, typed.changes);
  if (hasUnsentName() && !saving) tell(`That person has gone, so ${quoted(typed.changes)} wasn't saved.`, true);
  note(null, {});
}

const quoted = (changes) => `“${Object.values(changes).filter(Boolean).join(", ")}”`;

// Resolves to whether nothing is left unsent.
export async function submitName(preface = "") {
  return !hasUnsentName() || (saving ??= save(preface).finally(() => (saving = null)));
}

async function save(preface) {
  const { id, changes } = typed;
  const values = { ...storedOf(id), ...changes };
  const track = [...tracks.values()].find((one) => one.person === id);
  const { refusal, effects } = await send({
    kind: "NamePerson",
    person: id,
    ...values,
    pronoun: values.pronoun || null,
  });
  if (refusal) return explain(refusal);
  // The server tidies what it stores, so the form shows that, unless more has been typed since.
  const later = Object.entries(typed.changes).filter(([name, value]) => value !== values[name]);
  const now = state.people.has(id) ? id : track?.person;
  note(now, Object.fromEntries(later));
  emit("named", now);
  tell(
    preface + (now === id ? `Now ${called(id)}.` : "Somebody had that name already, so the two are merged.") + effects,
  );
  return !hasUnsentName();
}

function explain(refusal) {
  showTab("people");
  if (!$("#naming")) tell(`${refusal}.`, true);
  $("#naming .problem")?.replaceChildren(`${refusal}.`);
  $("#naming input")?.focus();
  return false;
}
