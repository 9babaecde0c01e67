// Plays a film from short pieces, which the server makes on request or the page holds.
import { bytesOf } from "dom";
import { data, FIRST, LAST } from "store";

const AHEAD = 3;
const KEPT_SECONDS = 120;
const DURATION = LAST - FIRST;
const happens = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

// Never resolves. It rejects if a piece can't be had.
export async function playPieces(video) {
  const { pieces, piece_seconds: seconds, piece_types: types } = data.picture;
  const Media = globalThis.MediaSource ?? globalThis.ManagedMediaSource;
  if (!types.every((type) => Media?.isTypeSupported(type)))
    throw new Error("this browser can't play WebM; try Firefox or Chrome");
  const media = new Media();
  video.disableRemotePlayback = true; // an iPhone plays pieces only so
  video.src = URL.createObjectURL(media);
  await happens(media, "sourceopen");
  media.duration = DURATION;
  const buffers = types.map((type) => media.addSourceBuffer(type));

  let wake = () => {};
  for (const name of ["seeking", "timeupdate", "waiting"]) video.addEventListener(name, () => wake());
  const added = new Set();
  const isHeld = (number) => added.has(number) && (number === pieces - 1 || holds(video, (number + 0.5) * seconds));

  for (;;) {
    const time = video.currentTime;
    const first = Math.min(Math.floor(time / seconds), pieces - 1);
    const wanted = Array.from({ length: Math.min(AHEAD, pieces - first) }, (_, later) => first + later);
    const number = wanted.find((one) => !isHeld(one));
    if (number === undefined) {
      // Without this the browser would wait for more after the last frame.
      if (wanted.includes(pieces - 1) && media.readyState === "open") media.endOfStream();
      await new Promise((resolve) => (wake = resolve));
      continue;
    }
    const piece = await fetchPiece(number);
    const split = 4 + new DataView(piece.buffer).getUint32(0);
    const files = [piece.subarray(4, split), piece.subarray(split)];
    await Promise.all(buffers.map((buffer, at) => append(buffer, files[at], number * seconds)));
    if (number * seconds + KEPT_SECONDS < DURATION) added.delete(pieces - 1);
    added.add(number);
  }
}

async function append(buffer, file, start) {
  for (const [from, to] of [
    [0, start - KEPT_SECONDS],
    [start + KEPT_SECONDS, Infinity],
  ]) {
    if (from >= Math.min(to, DURATION)) continue;
    buffer.remove(from, to);
    await happens(buffer, "updateend");
  }
  buffer.timestampOffset = start;
  buffer.appendBuffer(file);
  await happens(buffer, "updateend");
}

function holds({ buffered }, time) {
  return Array.from({ length: buffered.length }).some(
    (_, at) => buffered.start(at) <= time && time <= buffered.end(at),
  );
}

async function fetchPiece(number) {
  const held = document.getElementsByClassName("piece")[number];
  if (held) return bytesOf(held.textContent);
  const response = await fetch(`piece/${number}`);
  if (!response.ok) throw new Error(await response.text());
  return new Uint8Array(await response.arrayBuffer());
}
