// The file's name, whether it is saved, undo, and export.
import { $, button, element, setUsable } from "dom";
import { hasUnsentChanges } from "editor";
import { tell } from "messages";
import { attempt } from "server";
import { data, isEditable, on, source, state } from "store";

export function startHeader() {
  const name = source.clip ? `${source.path} · ${source.clip}` : source.path;
  $("#name").textContent = name;
  document.title = `${name} · kinescribe`;
  $("#notes").textContent = source.notes.length ? `About this file: ${source.notes.join("; ")}.` : "";
  $("#help").onclick = () => $("#help-dialog").showModal();
  if (!isEditable) return;
  $("#undo").onclick = undo;
  $("#redo").onclick = redo;
  $("#save").onclick = save;
  $("#export").onclick = () => $("#export-dialog").showModal();
  $("#formats").append(...data.formats.map(offer));
  addEventListener("beforeunload", (event) => hasUnsentChanges() && event.preventDefault());
  on("standing", showStanding);
  showStanding();
}

export const undo = () => (state.standing.can_undo ? attempt("undo", "Undone.") : tell("There is nothing to undo."));
export const redo = () => (state.standing.can_redo ? attempt("redo", "Redone.") : tell("There is nothing to redo."));

export async function save() {
  if (hasUnsentChanges()) return $(".editor").requestSubmit();
  if (await attempt("save", "")) tell(state.standing.unsaved_because ? "It still can't be saved." : "Saved.");
}

function showStanding() {
  const { file, is_stored: isStored, unsaved_because: cause, can_undo: canUndo, can_redo: canRedo } = state.standing;
  $("#saved").textContent = cause ? "Not saved" : isStored ? `Saved in ${file}` : `Corrections go to ${file}`;
  $("#trouble").textContent = cause
    ? `Not saved: ${cause}. Export, as JSON, gives you a copy of your corrections.`
    : "";
  if (isStored && !cause && document.activeElement === $("#save")) $("#undo").focus();
  $("#save").hidden = isStored && !cause;
  setUsable($("#undo"), canUndo);
  setUsable($("#redo"), canRedo);
}

function offer({ name, title, suffix }) {
  async function download() {
    const response = await fetch(`export/${name}`).catch(() => null);
    $("#export-dialog").close();
    if (!response?.ok)
      return tell(`${(await response?.text()) ?? "kinescribe has stopped; run kinescribe view again"}.`, true);
    const file = state.standing.file.replace(/\.[^.]*$/, "") + suffix;
    element("a", { href: URL.createObjectURL(await response.blob()), download: file }).click();
    tell(`Downloading ${file}.`);
  }
  return element("li", {}, button({ onclick: download }, title, " ", element("code", {}, suffix)));
}
