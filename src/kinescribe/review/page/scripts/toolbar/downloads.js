// The Export dialog.
import { $, button, element } from "dom";
import { tell } from "messages";
import { address, fetched } from "server";
import { data, source } from "store";
import { sendUnsent } from "unsent";
import { stretchIn } from "wording";

const busy = new Set();

export function startDownloads() {
  const { files, timecode_rate: rate, can_drop_frames: canDrop } = data.downloads;
  $("#export").onclick = async () => {
    if (!(await sendUnsent()))
      return tell("What you typed can't be saved as it is. Correct it or cancel it, then export.", true);
    if (!busy.size) $("#export-status").replaceChildren();
    $("#export-dialog").showModal();
  };
  $("#formats").append(...files.filter((one) => !one.has_timecode).map(offer));
  $("#timed-formats").append(...files.filter((one) => one.has_timecode).map(offer));
  if (rate) $("#timecode-label").append(`, at ${rate} fps`);
  $("#non-drop").parentElement.hidden = !canDrop;
  $("#timecode").oninput = $("#non-drop").oninput = () => showProblem("");
  if (source.stretch)
    $("#export-title").after(element("p", { class: "hint" }, `Of ${stretchIn(source.stretch)} only.`));
}

function offer(format) {
  const inside = [element("span", {}, format.title), " ", element("code", {}, format.file)];
  // The second click of a double click would download it again.
  return element("li", {}, button({ onclick: ({ detail }) => detail < 2 && download(format) }, ...inside));
}

async function download({ name, file, has_timecode: hasTimecode }) {
  if (busy.has(name)) return;
  busy.add(name);
  const timecode = { start_timecode: $("#timecode").value, ...($("#non-drop").checked && { non_drop: "" }) };
  const isTimed = hasTimecode && Boolean(timecode.start_timecode.trim());
  const status = $("#export-status");
  status.className = "hint";
  status.replaceChildren(`Making ${file}…`);
  try {
    const response = await fetched(address(`export/${name}`, hasTimecode ? timecode : {}));
    const href = URL.createObjectURL(await received(response, file));
    element("a", { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    $("#export-dialog").close();
    tell(`Downloading ${file}.`);
  } catch ({ message }) {
    const reason = `${message[0].toUpperCase()}${message.slice(1)}.`;
    status.className = "problem";
    status.replaceChildren(isTimed ? "" : reason);
    if (!$("#export-dialog").open) tell(reason, true);
    else if (isTimed) showProblem(reason);
  }
  busy.delete(name);
}

// A page that holds a long film takes minutes, so it says how far it has got.
async function received(response, file) {
  const [reader, parts] = [response.body.getReader(), []];
  const broken = () =>
    Promise.reject(new Error(`Making ${file} stopped partway; run kinescribe view with -o to see why`));
  for (let bytes = 0; ;) {
    const { value, done } = await reader.read().catch(broken);
    if (done) return new Blob(parts);
    parts.push(value);
    const [before, now] = [bytes, (bytes += value.length)].map((count) => Math.floor(count / 2e6) * 2);
    if (now > before) $("#export-status").replaceChildren(`Making ${file}: ${now} MB so far…`);
  }
}

function showProblem(reason) {
  $("#timecode-problem").replaceChildren(reason);
  $("#timecode").ariaInvalid = String(Boolean(reason));
  if (reason) $("#timecode").focus();
}
