// Play, scrub and the clock.
import { ACCENT, WARNING } from "colours";
import { $, freshContext, icon, setText } from "dom";
import { FRAME, player, seek, setRate, step, toggle } from "player";
import { data, FIRST, hasNoGap, isEditable, LAST, on, source, state } from "store";
import { aloud, clock } from "wording";

export function startTransport() {
  const [slider, marks, play] = ["#scrubber input", "#scrubber canvas", "#play"].map($);
  Object.assign(slider, { min: FIRST, max: LAST });
  // As wide as it will ever be, so that the scrubber holds still beside it.
  $("#clock").dataset.widest = reading(LAST).replace(/\d/g, "0");
  slider.oninput = () => seek(+slider.value);
  slider.onkeydown = (event) => {
    const way = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!way || event.altKey || event.metaKey) return;
    event.preventDefault();
    nudge(way, event.shiftKey);
  };
  play.onclick = toggle;
  $("#rate").onchange = ({ target }) => setRate(+target.value);
  on("playing", () => {
    play.replaceChildren(icon(player.isPlaying ? "pause" : "play"));
    play.title = play.ariaLabel = player.isPlaying ? "Pause" : "Play";
  });
  on("time playing", () => {
    setText($("#clock"), reading(player.time));
    // A screen reader would read out every change.
    if (player.isPlaying && document.activeElement === slider && slider.matches(":focus-visible")) return;
    slider.value = player.time;
    slider.ariaValueText = aloud(player.time);
  });
  on("change", () => drawMarks(marks));
  new ResizeObserver(() => drawMarks(marks)).observe(marks);
}

export const nudge = (way, isFar) => (isFar ? seek(player.time + way) : step(way));

function reading(time) {
  const first = data.picture?.first_frame;
  const frame = Math.min(Math.floor(time / FRAME + 0.5), Math.round(LAST / FRAME) - 1);
  return `${clock(time, 2)} · ${first == null ? clock(source.duration, 0) : `frame ${first + frame}`}`;
}

// Where, in all that can be played, the described stretch is, and sentences have no gap.
function drawMarks(canvas) {
  const context = freshContext(canvas);
  const xOf = (time) => ((time - FIRST) / (LAST - FIRST)) * canvas.clientWidth;
  if (source.stretch && isEditable) {
    const [left, right] = source.stretch.map(xOf);
    Object.assign(context, { fillStyle: ACCENT }).fillRect(left, 3, Math.max(right - left, 2), 2);
  }
  context.fillStyle = WARNING;
  for (const cue of state.cues.filter(hasNoGap)) context.fillRect(xOf(cue.start), 0, 1.5, 5);
}
