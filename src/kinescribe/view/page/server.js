// Sending corrections, one at a time and in order.
import { tell } from "messages";
import { emit, state, take } from "store";

const GONE =
  "kinescribe has stopped, so this wasn't saved. Run kinescribe view again; all that was saved is still there";
let queue = Promise.resolve();

// Resolves to the cues that changed, or to `refusal`, a reason.
export const send = (order) => (queue = queue.then(() => post(order)));

// The same, and tells the user how it went. Resolves to whether it was done.
export async function attempt(order, done) {
  const { refusal } = await send(order);
  tell(refusal ? `${refusal}.` : done, Boolean(refusal));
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
  state.standing = answer.standing;
  if (isNews) take(answer.change);
  emit("standing");
  return { refusal: answer.refusal, changed: answer.change.cues };
}
