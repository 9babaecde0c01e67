// The page's one clock. It follows a film's video, and otherwise runs by itself.
import { clamp } from "dom";
import { described, emit, FIRST, LAST, source } from "store";

export const FRAME = 1 / source.fps;
// `soughtTime` is where the playhead was last put, wherever playing has taken it since.
export const player = { time: described[0], soughtTime: described[0], isPlaying: false, rate: 1 };
let video, request, lastTick;
let stopAt = Infinity;

// The video's own clock counts from FIRST.
export function follow(element) {
  video = element;
  // Keyboards and headphones have play buttons of their own.
  video.onplay = () => video.paused || player.isPlaying || play();
  video.onpause = () => {
    if (!video.paused || !player.isPlaying) return;
    pause();
    if (video.ended) moveTo(LAST);
  };
  video.onloadedmetadata = () => {
    setRate(player.rate);
    if (player.time > FIRST) moveTo(player.time);
    if (player.isPlaying) play(stopAt);
  };
  if (video.requestVideoFrameCallback) mendEarlyFrames();
}

// On a busy machine a seek can leave an earlier frame showing, under the boxes of the right one. It is tried once more.
function mendEarlyFrames() {
  let shown, mended, checking;
  const note = (_, frame) => {
    shown = frame?.mediaTime;
    video.requestVideoFrameCallback(note);
  };
  const check = () => {
    const wanted = video.currentTime;
    if (video.paused && !video.seeking && wanted !== mended && wanted - shown > 1.5 * FRAME)
      video.currentTime = mended = wanted;
  };
  note();
  video.onseeked = () => {
    clearTimeout(checking);
    checking = setTimeout(check, 200);
  };
}

export function seek(time) {
  [player.soughtTime, stopAt] = [clamp(time, FIRST, LAST), Infinity];
  moveTo(player.soughtTime);
}

function moveTo(time) {
  player.time = time;
  // Stored times are rounded, and just before a cut is the wrong shot.
  if (video?.readyState) video.currentTime = Math.min(time + Math.min(FRAME / 4, 0.01), LAST - FRAME / 2) - FIRST;
  emit("time");
}

export function play(until = Infinity) {
  if (player.time >= LAST - FRAME) seek(FIRST);
  [player.isPlaying, stopAt, lastTick] = [true, until, null];
  video?.play().catch(() => {}); // refused only when a pause or another source has overtaken it
  cancelAnimationFrame(request);
  request = requestAnimationFrame(tick);
  emit("playing");
}

export function pause() {
  player.isPlaying = false;
  video?.pause();
  cancelAnimationFrame(request);
  emit("playing");
}

export const toggle = () => (player.isPlaying ? pause() : play());

export function step(frames) {
  pause();
  seek((Math.floor(player.time / FRAME + 0.5) + frames) * FRAME);
}

export function setRate(rate) {
  player.rate = rate;
  if (video) video.playbackRate = rate;
}

function tick(now) {
  if (!video || video.error) player.time += Math.min((now - (lastTick ?? now)) / 1000, 0.5) * player.rate;
  else if (video.readyState && !video.seeking) player.time = FIRST + video.currentTime;
  lastTick = now;
  const end = Math.min(stopAt, LAST);
  if (player.time < end) request = requestAnimationFrame(tick);
  else {
    pause();
    moveTo(end);
  }
  emit("time");
}
