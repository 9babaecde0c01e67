// The file's name, whether it is saved, and undo.
import { $, element, setText, setUsable } from "dom";
import { tell } from "messages";
import { attempt, isSending } from "server";
import { data, isEditable, on, source, state } from "store";
import { hasUnsent, sendUnsent } from "unsent";
import { clock, stretchIn } from "wording";

export function startHeader() {
  const name = source.clip ? `${source.path} · ${source.clip}` : source.path;
  $("#name").textContent = name;
  document.title = `${name} · kinescribe`;
  $("#notes").textContent = source.notes.length ? `About this file: ${source.notes.join("; ")}.` : "";
  $("#help").onclick = () => $("#help-dialog").showModal();
  const notices = [source.stretch && stretchNotice(), ...(data.picture ? data.notes : [])];
  $("#notices").append(...notices.filter(Boolean).map((text) => element("p", {}, text)));
  if (!isEditable) return;
  $("#undo").onclick = undo;
  $("#redo").onclick = redo;
  $("#save").onclick = save;
  addEventListener("beforeunload", (event) => (hasUnsent() || isSending()) && event.preventDefault());
  on("standing typing", showStanding);
  showStanding();
}

function stretchNotice() {
  const part = `${stretchIn(source.stretch)} of ${clock(source.duration)}`;
  return isEditable ? `Only ${part} was described.` : `This page holds only ${part}.`;
}

export const undo = () => (state.standing.can_undo ? attempt("undo", "Undone.") : tell("There is nothing to undo."));
export const redo = () => (state.standing.can_redo ? attempt("redo", "Redone.") : tell("There is nothing to redo."));

export async function save() {
  if (hasUnsent()) return sendUnsent();
  if (await attempt("save", "")) tell(state.standing.unsaved_because ? "It still can't be saved." : "Saved.");
}

function showStanding() {
  const { file, is_stored: isStored, unsaved_because: cause, can_undo: canUndo, can_redo: canRedo } = state.standing;
  const isSaved = isStored && !cause && !hasUnsent();
  const otherwise = hasUnsent() ? "Your typing is not saved yet" : `Corrections go to ${file}`;
  $("#saved").textContent = cause ? "Not saved" : isSaved ? `Saved in ${file}` : otherwise;
  $("#saved").classList.toggle("doubtful", hasUnsent());
  setText($("#trouble"), cause ? `Not saved: ${cause}. Export, as JSON, gives you a copy of your corrections.` : "");
  if (isSaved && document.activeElement === $("#save")) $("#undo").focus();
  $("#save").hidden = isSaved;
  setUsable($("#undo"), canUndo);
  setUsable($("#redo"), canRedo);
}
