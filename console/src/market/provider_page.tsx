import { latLng } from "leaflet";
import { useMemo } from "preact/hooks";

import { api } from "../api/api";
import type { Schemas } from "../api/types";
import { common } from "../language/common";
import { count, kilometres, moment, money, stars, trade } from "../language/format";
import { MapView } from "../map/map_view";
import { surroundings } from "../map/shapes";
import { Card } from "../parts/card";
import { Figures, Table } from "../parts/figures";
import { Loaded } from "../parts/states";
import { linkTo } from "../state/route";
import { useStore } from "../state/store";
import { useQuery } from "../state/use_query";
import { ProviderWeeks } from "./provider_weeks";
import { text } from "./text";

type Provider = Schemas["Provider"];

function ProviderMap({ provider: { lat = 0, lon = 0, service_radius_km } }: { provider: Provider }) {
  const reachKm = service_radius_km ?? 2;
  const cells = useQuery(() => api.cells({ lat, lon, radius_km: reachKm }), [lat, lon, reachKm]).data?.cells;
  const layers = useMemo(() => surroundings({ lat, lon }, service_radius_km, cells), [cells]);
  return (
    <MapView label={text.whereabouts} bounds={latLng(lat, lon).toBounds(reachKm * 2000)} layers={layers} />
  );
}

function Profile({ id, provider }: { id: string; provider: Provider }) {
  const { currency } = useStore().config.market;
  const {
    name,
    rating,
    rating_count = 0,
    neighborhood,
    last_active,
    hours,
    service_radius_km,
    response_minutes,
    listings = [],
  } = provider;
  const facts: [string, string | null | undefined][] = [
    [common.rating, stars(rating, rating_count)],
    [text.neighborhood, neighborhood],
    [text.lastActive, last_active && moment(last_active)],
    [text.travels, service_radius_km ? kilometres(service_radius_km) : null],
    [text.responds, response_minutes ? `${count(response_minutes)} min` : null],
    [text.hours, hours],
  ];
  return (
    <Card
      title={name || id}
      hint={id}
      tools={provider.active === false && <span class="badge bad">{text.inactive}</span>}
    >
      <Figures items={facts.flatMap(([label, value]) => (value ? [[label, value] as const] : []))} />
      <Table
        label={text.listings}
        head={[text.listings, common.price]}
        rows={listings.map((listing) => [
          trade(listing),
          typeof listing.price === "number" ? money(listing.price, currency) : "—",
        ])}
      />
      <ProviderMap provider={provider} />
    </Card>
  );
}

export function ProviderPage({ id, days }: { id: string; days: number }) {
  const query = useQuery(() => api.provider(id), id);
  return (
    <>
      <p>
        <a href={linkTo("market", { days })}>{text.back}</a>
      </p>
      <Loaded query={query}>
        {(provider) => (
          <div class="halves">
            <Profile id={id} provider={provider} />
            <ProviderWeeks id={id} days={days} />
          </div>
        )}
      </Loaded>
    </>
  );
}
