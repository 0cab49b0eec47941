import { api } from "../api/api";
import type { Schemas, SearchRequest } from "../api/types";
import { common } from "../language/common";
import { compact, count, money } from "../language/format";
import { Card } from "../parts/card";
import { Chart } from "../parts/chart";
import { Figures } from "../parts/figures";
import { Empty, Loaded } from "../parts/states";
import { useStore } from "../state/store";
import { useQuery } from "../state/use_query";
import { text } from "./text";

function Price({
  price: { kind, mean, typical, economy, premium, histogram = [] },
}: {
  price: Schemas["ReferencePrice"];
}) {
  const { currency } = useStore().config.market;
  if (kind === "few" || mean === null) return <Empty>{text.fewPrices}</Empty>;
  const amount = (value: number) => money(value, currency);
  const references: [string, number][] =
    economy !== undefined && premium !== undefined
      ? [
          [text.economy, economy],
          [text.premium, premium],
        ]
      : [[text.mean, mean]];
  const items = references.map(([label, value]) => [label, amount(value)] as const);
  if (typical) items.push([text.typical, typical.map(amount).join(" – ")]);
  const tones = histogram.map(({ from, to }) =>
    references.some(([, value]) => value >= from && value < to) ? "accent" : "accent-pale",
  );
  return (
    <>
      <Figures items={items} />
      <Chart
        kind="bar"
        isSmall
        description={text.histogram}
        formatValue={count}
        labels={histogram.map(({ from, to }) => `${compact(from)}–${compact(to)}`)}
        series={[{ label: common.providers, values: histogram.map((band) => band.providers), tones }]}
      />
    </>
  );
}

export function PriceCard({
  request,
  meaning,
}: {
  request: SearchRequest;
  meaning?: Schemas["Meaning"] | null;
}) {
  const { category, subcategory } = meaning ?? request;
  const query = { lat: request.lat, lon: request.lon, radius_km: request.radius_km, category };
  const price = useQuery(
    async () => (subcategory ? api.price({ ...query, subcategory }) : null),
    [query, subcategory],
  );
  const basis =
    price.data &&
    [text.prices(price.data.count), price.data.excluded > 0 && text.outliers(price.data.excluded)]
      .filter(Boolean)
      .join("; ");
  return (
    <Card title={text.price} tools={<span class="quiet">{basis}</span>}>
      <Loaded query={price}>
        {(data) => (data ? <Price price={data} /> : <p class="quiet">{text.priceNeedsSpeciality}</p>)}
      </Loaded>
    </Card>
  );
}
