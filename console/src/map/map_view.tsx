import {
  control,
  geoJSON,
  layerGroup,
  map as createMap,
  tileLayer,
  type LatLng,
  type LatLngBounds,
  type Layer,
  type Map,
} from "leaflet";
import { useEffect, useRef, useState } from "preact/hooks";

import { api } from "../api/api";
import type { Neighborhoods, Place } from "../api/types";
import { useStore } from "../state/store";
import { useQuery } from "../state/use_query";
import { labelled } from "./shapes";
import { text } from "./text";
import { TilesForm } from "./tiles_form";

interface Props {
  label: string;
  /** The map moves here whenever it changes. */
  bounds: LatLngBounds;
  /** Memoised: a new array is drawn anew. */
  layers: Layer[];
  onPick?: (place: Place) => void;
}

function openMap(element: HTMLElement): Map {
  const map = createMap(element, {
    zoomControl: false,
    attributionControl: false,
    zoomSnap: 0.25,
    zoomAnimation: false,
    maxZoom: 18,
  });
  control.zoom({ zoomInTitle: text.zoomIn, zoomOutTitle: text.zoomOut }).addTo(map);
  control.scale({ imperial: false }).addTo(map);
  // Between the tiles and the page's own shapes, whichever loads first.
  map.createPane("neighborhoods").style.zIndex = "300";
  return map;
}

function neighborhoodShapes(neighborhoods: Neighborhoods): Layer {
  return geoJSON<{ name: string }>(neighborhoods, {
    pane: "neighborhoods",
    style: { className: "neighborhood" },
    onEachFeature: (feature, shape) => labelled(shape, feature.properties.name),
  });
}

function useLayers(map: Map | undefined, make: () => Layer[], source: unknown) {
  useEffect(() => {
    if (!map) return;
    const group = layerGroup(make()).addTo(map);
    return () => {
      group.remove();
    };
  }, [map, source]);
}

export function MapView({ label, bounds, layers, onPick }: Props) {
  const { tiles, tiles_credit: credit } = useStore().config.console;
  const element = useRef<HTMLDivElement>(null);
  const [map, setMap] = useState<Map>();
  const neighborhoods = useQuery(api.neighborhoods, null).data;

  const pick = (at: LatLng) =>
    onPick?.({ lat: Number(at.lat.toFixed(5)), lon: Number(at.wrap().lng.toFixed(5)) });

  useEffect(() => {
    if (!element.current) return;
    const opened = openMap(element.current);
    setMap(opened);
    return () => {
      opened.remove();
    };
  }, []);
  useEffect(() => {
    map?.fitBounds(bounds, { padding: [16, 16], animate: false });
  }, [map, bounds.toBBoxString()]);
  useEffect(() => {
    map?.off("click").on("click", (event) => pick(event.latlng));
  }, [map, onPick]);
  // Leaflet throws at a placeholder that it does not know.
  useLayers(map, () => (tiles ? [tileLayer(tiles.replace(/\{(?![xyzsr]\}|-y\})/g, "%7B"))] : []), tiles);
  useLayers(map, () => (neighborhoods ? [neighborhoodShapes(neighborhoods)] : []), neighborhoods);
  useLayers(map, () => layers, layers);

  return (
    <div class={tiles ? "map has-tiles" : "map"}>
      <div ref={element} role="group" aria-label={label} />
      <TilesForm />
      <div class="map-foot">
        {onPick && map && (
          <button class="small" onClick={() => pick(map.getCenter())}>
            {text.pickCenter}
          </button>
        )}
        {tiles && credit && <span class="credit">{credit}</span>}
      </div>
    </div>
  );
}
