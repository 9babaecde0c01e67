// Sending corrections, one at a time and in order.
import { tell } from "messages";
import { emit, hasNoGap, state, take } from "store";
import { aloud, counted } from "wording";

const GONE =
  "kinescribe has stopped, so this wasn't saved. Run kinescribe view again; all that was saved is still there";
let queue = Promise.resolve();

// Resolves to `refusal`, a reason, or to `effects`: what it did to sentences that it wasn't aimed at.
export const send = (order) => (queue = queue.then(() => post(order)));

// The same, and tells the user how it went. Resolves to whether it was done.
export async function attempt(order, done) {
  const { refusal, effects } = await send(order);
  tell(refusal ? `${refusal}.` : done + effects, Boolean(refusal));
  return !refusal;
}

async function post(order) {
  let answer;
  try {
    const body = JSON.stringify({ revision: state.standing.revision, do: order });
    const response = await fetch("order", { method: "POST", headers: { "content-type": "application/json" }, body });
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
  return [
    reworded.length === 1 && ` The sentence at ${aloud(reworded[0].start)} is now “${reworded[0].text}”`,
    reworded.length > 1 && ` ${counted(reworded.length, "sentence")} changed.`,
    silenced.length &&
      ` ${counted(silenced.length, "sentence")} no longer ${silenced.length > 1 ? "fit" : "fits"} a gap.`,
  ]
    .filter(Boolean)
    .join("");
}
