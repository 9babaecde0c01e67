// Puts the page together.
import { startCaption } from "caption";
import { startClips } from "clips";
import { $, element, icon } from "dom";
import { startDownloads } from "downloads";
import { confirm, edit, startEditor } from "editor";
import { showFilm } from "film";
import { startGallery } from "gallery";
import { startHeader } from "header";
import { startKeys } from "keys";
import { startList } from "list";
import { startPalette } from "palette";
import { seek } from "player";
import { startPointer } from "pointer";
import { startRepeats } from "repeats";
import { startPointing } from "sentence";
import { hear, startSteps } from "steps";
import { data, emit, isEditable, isFilm, take } from "store";
import { startTabs } from "tabs";
import { startTimeline } from "timeline";
import { startTransport } from "transport";
import { startVoice } from "voice";

const notice = (text) => $("#stage").append(element("p", { class: "notice", role: "status" }, text));

for (const part of document.querySelectorAll("[data-editing]")) if (!isEditable) part.remove();
for (const part of document.querySelectorAll("[data-film]")) if (!isFilm) part.remove();
for (const control of document.querySelectorAll("[data-icon]")) {
  control.prepend(icon(control.dataset.icon));
  control.title = control.ariaLabel ?? "";
}
document.body.classList.add(isFilm ? "film" : "motion");

startPalette(); // first, since the rest draw in its colours
startRepeats();
startHeader();
startTabs();
startList(isEditable ? { hear, edit, confirm } : { hear });
startCaption();
startTransport();
startTimeline();
startSteps();
startGallery();
startPointing();
startVoice();
startKeys();
if (isEditable) {
  startEditor();
  startDownloads();
  startClips();
}
if (isFilm) {
  startPointer();
  showFilm((error) => notice(`The picture can't be shown: ${error.message}.`));
}
if (!data.picture) data.notes.forEach(notice);
take(data.change);
emit("time");
// The library's page links to the second at which a result starts.
if (Number(location.hash.slice(1)) > 0) seek(Number(location.hash.slice(1)));

if (data.picture?.figures?.length) {
  import("bodies")
    .then(
      ({ showBodies }) => showBodies(),
      () => notice("This install has no 3D library. Install kinescribe again where the npm registry can be reached."),
    )
    .catch(() => notice("The skeleton can't be shown, because this browser has WebGL turned off."));
}
