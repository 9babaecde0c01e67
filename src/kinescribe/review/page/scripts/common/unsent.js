// What has been typed and not yet sent, in the sentence's form or on a person's page.
import { hasUnsentChanges, submitForm } from "editor";
import { hasUnsentName, submitName } from "naming";
import { answered } from "server";

export const hasUnsent = () => hasUnsentChanges() || hasUnsentName();

// Resolves to whether the server now has everything. A form that it refuses comes into view, with the reason.
export async function sendUnsent() {
  await answered();
  return (await submitForm()) && (await submitName());
}
