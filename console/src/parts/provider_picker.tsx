import { useState } from "preact/hooks";

import { api, wholeEarthKm } from "../api/api";
import type { Place } from "../api/types";
import { common } from "../language/common";
import { trade } from "../language/format";
import { Combobox } from "./combobox";

/** Takes a provider's id, or finds it from a name. */
export function ProviderPicker({
  near,
  button,
  onPick,
}: {
  near: Place;
  button: string;
  onPick: (id: string) => void;
}) {
  const [typed, setTyped] = useState("");
  const suggest = async (q: string) => {
    const { providers } = await api.suggest({
      lat: near.lat,
      lon: near.lon,
      q,
      radius_km: wholeEarthKm,
      limit: 6,
    });
    return providers.map((result) => ({
      name: result.name,
      detail: `${trade(result)} · ${result.id}`,
      choose: () => {
        setTyped(result.id);
        onPick(result.id);
      },
    }));
  };
  return (
    <Combobox
      label={common.provider}
      button={button}
      value={typed}
      onChange={setTyped}
      suggest={suggest}
      onSubmit={(id) => {
        if (id) onPick(id);
      }}
    />
  );
}
