import { divIcon, latLng, marker } from "leaflet";
import { useEffect, useMemo } from "preact/hooks";

import { api } from "../api/api";
import type { Place, SearchResult } from "../api/types";
import { MapView } from "../map/map_view";
import { labelled, plainText, surroundings } from "../map/shapes";
import { useQuery } from "../state/use_query";
import { text } from "./text";

interface Props {
  place: Place;
  radiusKm: number;
  results?: SearchResult[];
  /** The provider that the user points at in the list. */
  pointed?: string;
  onPick: (place: Place) => void;
}

// The list names the same providers, so the keyboard need not stop at each pin.
function pinOf({ id, name, lat = 0, lon = 0 }: SearchResult, index: number) {
  const icon = divIcon({ className: "pin", html: plainText(String(index + 1)), iconSize: [24, 24] });
  return labelled(
    marker([lat, lon], {
      icon,
      keyboard: false,
      zIndexOffset: -100 * index,
      riseOnHover: true,
      riseOffset: 200_000,
    }),
    name || id,
  );
}

export function SearchMap({ place: { lat, lon }, radiusKm, results, pointed, onPick }: Props) {
  const cells = useQuery(() => api.cells({ lat, lon, radius_km: radiusKm }), [lat, lon, radiusKm]).data
    ?.cells;
  const pins = useMemo(() => (results ?? []).map(pinOf), [results]);
  const layers = useMemo(
    () => [...surroundings({ lat, lon }, radiusKm, cells), ...pins],
    [cells, pins, lat, lon, radiusKm],
  );
  useEffect(() => {
    pins.forEach((pin, index) =>
      pin.getElement()?.classList.toggle("pointed", results?.[index]?.id === pointed),
    );
  }, [layers, pointed]);
  return (
    <MapView
      label={text.map}
      bounds={latLng(lat, lon).toBounds(radiusKm * 2000)}
      layers={layers}
      onPick={onPick}
    />
  );
}
