import { useState } from "preact/hooks";

import { api } from "../api/api";
import { adminKey, Refusal } from "../api/http";
import { Form, TextField } from "../parts/fields";
import { Outcome } from "../parts/states";
import { useAction } from "../state/use_action";
import { text } from "./text";

export function KeyForm({ onAccepted }: { onAccepted: () => void }) {
  const [key, setKey] = useState("");
  const action = useAction();
  const tryKey = async () => {
    adminKey.set(key.trim());
    await api.config().catch((error: unknown) => {
      adminKey.forget();
      throw error;
    });
    onAccepted();
    return undefined;
  };
  const isRefused = action.error instanceof Refusal && [401, 403].includes(action.error.status);
  return (
    <main class="key-form">
      <Form class="card" onSubmit={() => action.run(tryKey)}>
        <span class="brand">cerca</span>
        <h1>{text.keyTitle}</h1>
        <p class="quiet">
          {text.keyHelp} <code>cerca keys create admin</code>
        </p>
        <TextField label={text.key} type="password" value={key} onChange={setKey} required />
        <button class="primary" disabled={action.isBusy}>
          {text.enter}
        </button>
        {isRefused ? (
          <p class="note bad" role="alert">
            {text.keyRefused}
          </p>
        ) : (
          <Outcome of={action} />
        )}
      </Form>
    </main>
  );
}
