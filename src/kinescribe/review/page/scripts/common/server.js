// Sending corrections, one at a time and in order.
import { tell } from "messages";
import { emit, hasNoGap, source, state, take } from "store";
import { aloud, counted } from "wording";

const GONE =
  "kinescribe has stopped, so this wasn't saved. Run kinescribe view again; all that was saved is still there";
let queue = Promise.resolve();
const waiting = new Map();

export const answered = () => queue;
export const isSending = () => waiting.size > 0;

// Every request names its clip, since another window may show another.
export const address = (path, query = {}) =>
  `${path}?${new URLSearchParams({ ...(source.clip && { clip: source.clip }), ...query })}`;

// Rejects with the server's reason.
export async function fetched(url) {
  const response = await fetch(url).catch(() => null);
  if (response?.ok) return response;
  throw new Error(
    !response || response.status === 403 ? "The server has stopped; run kinescribe view again" : await response.text(),
  );
}

// Resolves to `refusal`, a reason, or to `effects`: what it did to sentences that it wasn't aimed at.
// An edit that is asked for again before its answer has come is made once.
export function send(order) {
  const key = order.kind ? JSON.stringify(order) : Symbol();
  emit("sending");
  if (!waiting.has(key)) {
    queue = queue.then(() => post(order)).finally(() => waiting.delete(key));
    waiting.set(key, queue);
  }
  return waiting.get(key);
}

// The same, and tells the user how it went. Resolves to whether it was done.
export async function attempt(order, done) {
  const { refusal, effects } = await send(order);
  tell(refusal ? `${refusal}.` : done + effects, Boolean(refusal));
  return !refusal;
}

// For an order that changes nothing. Resolves to the answer, or to null if there is none.
export const ask = (order) =>
  request(order)
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);

function request(order) {
  const body = JSON.stringify({ revision: state.standing.revision, do: order });
  return fetch(address("order"), { method: "POST", headers: { "content-type": "application/json" }, body });
}

async function post(order) {
  let answer;
  try {
    const response = await request(order);
    if (!response.ok) return { refusal: response.status === 403 ? GONE : await response.text() };
    answer = await response.json();
  } catch {
    return { refusal: GONE };
  }
  const isNews = answer.standing.revision !== state.standing.revision;
  const effects = effectsOf(answer.change, order);
  state.standing = answer.standing;
  if (isNews) take(answer.change);
  emit("standing");
  return { refusal: answer.refusal, effects };
}

function effectsOf(change, order) {
  const before = new Map(state.cues.map((cue) => [cue.id, cue]));
  const others = change.cues.filter(({ id }) => (order.kind === "AddCue" ? before.has(id) : id !== order.cue));
  const reworded = others.filter((cue) => cue.text !== before.get(cue.id)?.text);
  const silenced = others.filter((cue) => hasNoGap(cue) && before.get(cue.id)?.spoken);
  const flagged = others.filter((cue) => cue.doubt && cue.doubt !== before.get(cue.id)?.doubt);
  return [
    reworded.length === 1 && ` The sentence at ${aloud(reworded[0].start)} is now “${reworded[0].text}”`,
    reworded.length > 1 && ` ${counted(reworded.length, "sentence")} changed.`,
    silenced.length &&
      ` ${counted(silenced.length, "sentence")} no longer ${silenced.length > 1 ? "fit" : "fits"} a gap.`,
    flagged.length && ` ${counted(flagged.length, "sentence")} ${flagged.length > 1 ? "need" : "needs"} a second look.`,
  ]
    .filter(Boolean)
    .join("");
}
