// Play, scrub and the clock.
import { WARNING } from "colours";
import { $, freshContext, icon, setText } from "dom";
import { FRAME, player, seek, setRate, step, toggle } from "player";
import { data, hasNoGap, on, source, state } from "store";
import { aloud, clock } from "wording";

export function startTransport() {
  const [slider, marks, play] = ["#scrubber input", "#scrubber canvas", "#play"].map($);
  slider.max = source.duration;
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
    setText($("#clock"), reading());
    // A screen reader would read out every change.
    if (player.isPlaying && document.activeElement === slider && slider.matches(":focus-visible")) return;
    slider.value = player.time;
    slider.ariaValueText = aloud(player.time);
  });
  on("change", () => drawMarks(marks));
  new ResizeObserver(() => drawMarks(marks)).observe(marks);
}

export const nudge = (way, isFar) => (isFar ? seek(player.time + way) : step(way));

function reading() {
  const first = data.picture?.first_frame;
  const frame = Math.min(Math.floor(player.time / FRAME + 0.5), Math.round(source.duration / FRAME) - 1);
  return `${clock(player.time, 2)} · ${first == null ? clock(source.duration, 0) : `frame ${first + frame}`}`;
}

// Where, in the whole film, sentences have no gap.
function drawMarks(canvas) {
  const context = freshContext(canvas);
  const width = canvas.clientWidth;
  context.fillStyle = WARNING;
  for (const cue of state.cues.filter(hasNoGap)) context.fillRect((cue.start / source.duration) * width, 0, 1.5, 5);
}
