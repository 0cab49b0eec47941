import { useState } from "preact/hooks";

import { api } from "../api/api";
import { Form, TextField } from "../parts/fields";
import { Outcome } from "../parts/states";
import { useStore } from "../state/store";
import { useAction } from "../state/use_action";
import { text } from "./text";

export function TilesForm() {
  const { config, etag } = useStore();
  const [address, setAddress] = useState(config.console.tiles ?? "");
  const [credit, setCredit] = useState(config.console.tiles_credit);
  const action = useAction();
  const save = async () => {
    await api.patchConfig({ console: { tiles: address.trim() || null, tiles_credit: credit } }, etag);
    // The Content-Security-Policy that names the tile server comes with the page.
    location.reload();
    return undefined;
  };
  return (
    <details class="tiles">
      <summary>{text.streets}</summary>
      <Form class="stack" onSubmit={() => action.run(save)}>
        <p class="quiet">{text.streetsHelp}</p>
        <TextField
          label={text.address}
          placeholder="https://tile.example.org/{z}/{x}/{y}.png"
          value={address}
          onChange={setAddress}
        />
        <TextField label={text.credit} value={credit} onChange={setCredit} />
        <button class="primary" disabled={action.isBusy}>
          {text.save}
        </button>
        <Outcome of={action} />
      </Form>
    </details>
  );
}
