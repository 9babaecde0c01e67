// The timeline: scrubbing, zooming, and retiming the chosen sentence by its ends.
import { Chart, GUTTER } from "chart";
import { $, clamp, setUsable } from "dom";
import { lanes } from "lanes";
import { FRAME, player, seek } from "player";
import { attempt } from "server";
import { choose, described, dialogue, FIRST, hasNoGap, isEditable, isFilm, LAST, on, shots, state } from "store";
import { clock, counted } from "wording";

const GRIP = 7;
const WIDEST = LAST - FIRST;
const NEAREST = Math.min(1, WIDEST);
const canvas = $("#timeline canvas");
// A stretch is shown with a little of what lies on each side.
const SHOWN = Math.min(WIDEST, Math.max((described[1] - described[0]) * 1.5, 4), innerWidth / (isFilm ? 32 : 45));
const chart = new Chart(canvas, described[0] - SHOWN / 6, SHOWN);
const isChosen = (block) => (block.cue ?? block.speaks)?.id === state.chosen;
let drag = null;

export function startTimeline() {
  on("change", () => {
    canvas.ariaLabel = summary();
    layOut();
  });
  on("choice", draw);
  on("time", follow);
  new ResizeObserver(() => chart.lanes.length && draw()).observe($("#watch"));
  $("#wider").onclick = () => zoom(2, player.time);
  $("#closer").onclick = () => zoom(0.5, player.time);
  canvas.addEventListener("wheel", wheel, { passive: false });
  Object.assign(canvas, { onpointerdown: press, onpointermove: slide, onpointerup: release, onpointercancel: cancel });
}

function summary() {
  const unfit = state.cues.filter(hasNoGap).length;
  const film = `${counted(shots.length, "shot")}, ${counted(dialogue.length, "line")} of dialogue and `;
  const cues = counted(state.cues.length, isFilm ? "sentence" : "action");
  return `A chart of ${isFilm ? `${film}${cues}, ${unfit} with no gap` : cues}. The list of sentences gives their times.`;
}

function layOut() {
  chart.lanes = lanes();
  draw();
}

function draw() {
  chart.from = clamp(chart.from, FIRST, LAST - chart.seconds);
  chart.draw(isChosen);
  setUsable($("#wider"), chart.seconds < WIDEST);
  setUsable($("#closer"), chart.seconds > NEAREST);
  placePlayhead();
}

function placePlayhead() {
  const x = chart.xOf(player.time);
  $("#playhead").hidden = x < GUTTER - 1 || x > GUTTER + chart.width + 1;
  $("#playhead").style.translate = `${x}px`;
}

// It turns a page at a time, so that the blocks hold still to be read.
function follow() {
  if (drag || (chart.from <= player.time && player.time <= chart.from + chart.seconds)) return placePlayhead();
  chart.from = player.time - chart.seconds * (player.isPlaying ? 0.05 : 0.3);
  draw();
}

function zoom(factor, about) {
  const seconds = clamp(chart.seconds * factor, NEAREST, WIDEST);
  chart.from = about - ((about - chart.from) * seconds) / chart.seconds;
  chart.seconds = seconds;
  draw();
}

function wheel(event) {
  event.preventDefault();
  const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
  if (!sideways) return zoom(1.003 ** clamp(event.deltaY, -120, 120), chart.timeOf(event.offsetX));
  chart.from += ((event.deltaX || event.deltaY) / chart.width) * chart.seconds;
  draw();
}

function gripAt({ offsetX: x, offsetY: y }) {
  const block = chart.blockAt(x, y, GRIP, isChosen);
  if (!isEditable || !block?.cue || !isChosen(block)) return { block };
  const [nearest] = ["start", "end"].sort(
    (one, other) => Math.abs(chart.xOf(block[one]) - x) - Math.abs(chart.xOf(block[other]) - x),
  );
  return { block, edge: Math.abs(chart.xOf(block[nearest]) - x) <= GRIP && nearest };
}

function press(event) {
  if (event.button || event.offsetX < GUTTER - GRIP) return;
  canvas.setPointerCapture(event.pointerId);
  drag = { ...gripAt(event), x: event.offsetX };
  const cue = drag.block?.cue ?? drag.block?.speaks ?? drag.block?.under;
  if (cue) choose(cue);
  if (!drag.edge) seek(drag.block?.word?.start ?? chart.timeOf(event.offsetX));
}

function slide(event) {
  if (!drag) {
    const { block, edge } = gripAt(event);
    canvas.style.cursor = edge ? "ew-resize" : "";
    canvas.title = block?.title ?? (block?.cue ?? block?.speaks ?? block?.under)?.text ?? "";
    return;
  }
  drag.hasMoved ||= Math.abs(event.offsetX - drag.x) > 3;
  if (!drag.hasMoved) return;
  const { block, edge } = drag;
  const time = clamp(Math.round(chart.timeOf(event.offsetX) / FRAME) * FRAME, FIRST, LAST);
  if (!edge) return seek(time);
  block[edge] = edge === "start" ? Math.max(Math.min(time, block.end - 0.1), 0) : Math.max(time, block.start + 0.1);
  seek(block[edge]);
  draw();
}

async function release() {
  const { block, edge, hasMoved } = drag ?? {};
  drag = null;
  if (edge && hasMoved) {
    await attempt(
      { kind: "ChangeCue", cue: block.cue.id, [edge]: block[edge] },
      `It ${edge}s at ${clock(block[edge], 2)} now.`,
    );
    layOut();
  }
  follow();
}

function cancel() {
  drag = null;
  layOut();
}
