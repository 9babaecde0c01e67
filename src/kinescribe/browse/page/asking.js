// Asking the server. A failure is shown, and gives null.
import { $ } from "dom";

export async function ask(path, order) {
  try {
    const response = await fetch(path, order && { method: "POST", body: JSON.stringify(order) });
    $("#trouble").textContent = response.ok ? "" : `${await response.text()}.`;
    return response.ok ? await response.json() : null;
  } catch {
    $("#trouble").textContent = "kinescribe has stopped. Run the command again, and open its new address.";
    return null;
  }
}
