// The film's picture, with a box round each head and a skeleton over each body.
import { colourOf } from "colours";
import { $, element, setText } from "dom";
import { follow, FRAME, player, toggle } from "player";
import { playPieces } from "pieces";
import { skeletonLayer } from "skeletons";
import { called, data, emit, on, source, spanOf, state, tracks } from "store";

// Seconds between two boxes of a track beyond which the head was hidden.
const LONGEST_BRIDGE = 1.5;
const LONGEST_STEP = 0.3;

// Without the film, the boxes alone still show who is where.
export function showFilm(onFailure) {
  const aspect = data.picture?.aspect ?? (source.width / source.height || 16 / 9);
  const heads = element("div", { class: "heads", "aria-hidden": "true" });
  const screen = element(
    "div",
    { class: "screen", role: "img", "aria-label": "The film, with a box round each head" },
    skeletonLayer(),
    heads,
  );
  document.documentElement.style.setProperty("--aspect", aspect);
  $("#stage").append(screen);
  if (data.picture) screen.prepend(videoOf(screen, onFailure));
  screen.onclick = ({ target }) => {
    const track = tracks.get(target.closest(".head")?.dataset.track);
    if (track?.person) emit("inspect", track);
    else toggle();
  };
  const boxes = new Map();
  on("time change pointing", () => drawHeads(heads, boxes));
}

function videoOf(screen, onFailure) {
  const video = element("video", { playsinline: true, preload: "auto", "aria-hidden": "true" });
  const usePieces = () => {
    video.onerror = () => onFailure(new Error("the browser can't decode it here"));
    video.onloadeddata = null;
    playPieces(video).catch(onFailure);
  };
  follow(video);
  for (const name of ["loadstart", "waiting", "seeking", "seeked", "canplay", "playing", "error"]) {
    video.addEventListener(name, () => screen.classList.toggle("waiting", video.readyState < 2 && !video.error));
  }
  $("#mute").onclick = ({ currentTarget }) => (currentTarget.ariaPressed = String((video.muted = !video.muted)));
  if (data.picture.plays_as_is) {
    // A browser that lacks the picture's codec may play the sound alone, with no error.
    video.onerror = usePieces;
    video.onloadeddata = () => video.videoWidth || usePieces();
    video.src = "film";
  } else usePieces();
  return video;
}

// Each track on screen, with its left, top, width and height as shares of the picture.
export function headsAt(time) {
  const found = [];
  for (const track of tracks.values()) {
    const [first, last] = spanOf(track);
    if (time < first - FRAME / 4 || time >= last + FRAME * 0.9) continue;
    const at = Math.max(
      track.boxes.findLastIndex((box) => box[0] <= time),
      0,
    );
    const [[since, ...from], [until, ...to]] = [track.boxes[at], track.boxes[at + 1] ?? track.boxes[at]];
    if (until - since > LONGEST_BRIDGE && Math.min(time - since, until - time) > 0.2) continue;
    // Two tracks of one person can take turns, such as a face and a bowed head. The other then has this gap.
    if (until - since > LONGEST_STEP && time - since > LONGEST_STEP / 4 && isSeenOtherwise(track, since, until))
      continue;
    const share = until > since ? Math.max(time - since, 0) / (until - since) : 0;
    found.push([track, from.map((value, side) => value + (to[side] - value) * share)]);
  }
  return found;
}

function isSeenOtherwise(track, since, until) {
  const fills = (other) => other.person === track.person && other.boxes.some(([time]) => since < time && time < until);
  return Boolean(track.person) && [...tracks.values()].some(fills);
}

function drawHeads(layer, boxes) {
  const heads = new Map(headsAt(player.time));
  for (const [track, box] of boxes) {
    if (heads.has(track)) continue;
    box.remove();
    boxes.delete(track);
  }
  for (const [track, place] of heads) {
    if (!boxes.has(track)) {
      boxes.set(track, layer.appendChild(element("div", { class: "head", "data-track": track.id }, element("span"))));
    }
    const box = boxes.get(track);
    ["left", "top", "width", "height"].forEach((side, at) => (box.style[side] = `${100 * place[at]}%`));
    box.style.setProperty("--person", colourOf(track.person));
    box.classList.toggle("meant", state.pointed?.track === track.id);
    box.classList.toggle("high", place[1] < 0.08);
    box.classList.toggle("rightmost", place[0] > 0.7);
    setText(box.firstChild, called(track.person).replace(/^the person (?=in |with )/, ""));
  }
  keepNamesApart([...boxes.values()]);
}

// A name that would lie over another's, or over another head, goes under its own if there is room.
function keepNamesApart(boxes) {
  const placeOf = (part) => part.getBoundingClientRect();
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  for (const box of boxes) {
    const others = boxes.filter((other) => other !== box).flatMap((other) => [other, other.firstChild]);
    const isCrowded = () => others.some((other) => meet(...[box.firstChild, other].map(placeOf)));
    if (box.matches(".high") || !isCrowded()) continue;
    box.classList.add("high");
    if (isCrowded()) box.classList.remove("high");
  }
}
