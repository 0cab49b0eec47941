import { divIcon, latLngBounds, marker } from "leaflet";
import { useMemo } from "preact/hooks";

import type { Schemas } from "../api/types";
import { common } from "../language/common";
import { count, trade } from "../language/format";
import { MapView } from "../map/map_view";
import { cellShape, labelled, plainText } from "../map/shapes";
import { Card } from "../parts/card";
import { Table } from "../parts/figures";
import { Empty } from "../parts/states";
import { linkTo } from "../state/route";
import { useStore } from "../state/store";
import { text } from "./text";

type Demand = Schemas["Report"]["unmet_demand"][number];

const tradeOf = (demand: Demand) => trade(demand) || text.anyTrade;

/** The report has a row for each trade in a cell; the map has one shape for them all. */
function shapesOf(demands: Demand[]) {
  const cells = new Map<string, Demand & { lines: string[] }>();
  for (const demand of demands) {
    const cell = cells.get(demand.cell) ?? { ...demand, searches: 0, lines: [] };
    cell.searches += demand.searches;
    cell.lines.push(`${tradeOf(demand)}: ${count(demand.searches)}`);
    cells.set(demand.cell, cell);
  }
  const most = Math.max(...[...cells.values()].map(({ searches }) => searches));
  return [...cells.values()].flatMap((cell) => [
    labelled(
      cellShape(cell, { className: "unmet", fillOpacity: 0.15 + (0.6 * cell.searches) / most }),
      cell.lines.join("\n"),
    ),
    marker([cell.lat, cell.lon], {
      interactive: false,
      keyboard: false,
      icon: divIcon({ className: "cell-count", html: plainText(count(cell.searches)), iconSize: [40, 16] }),
    }),
  ]);
}

function DemandMap({ demands }: { demands: Demand[] }) {
  const { center } = useStore();
  const layers = useMemo(() => {
    const icon = divIcon({ className: "landmark", html: plainText(text.busiest), iconSize: [10, 10] });
    return [
      marker([center.lat, center.lon], { icon, interactive: false, keyboard: false }),
      ...shapesOf(demands),
    ];
  }, [demands]);
  const bounds = latLngBounds(demands.flatMap(({ boundary }) => boundary as [number, number][])).pad(0.1);
  return <MapView label={text.unmet} bounds={bounds} layers={layers} />;
}

export function UnmetDemand({ report: { unmet_demand: demands, simulated } }: { report: Schemas["Report"] }) {
  const linkOf = ({ lat, lon, category, subcategory }: Demand) => (
    <a
      href={linkTo("search", {
        lat,
        lon,
        category: category ?? undefined,
        subcategory: subcategory ?? undefined,
      })}
    >
      {lat.toFixed(3)}, {lon.toFixed(3)}
    </a>
  );
  return (
    <Card title={text.unmet} hint={text.unmetHint} isSimulated={simulated}>
      {demands.length === 0 ? (
        <Empty>{text.noUnmet}</Empty>
      ) : (
        <>
          <DemandMap demands={demands} />
          <Table
            label={text.unmet}
            head={[text.trade, common.searches, text.place]}
            rows={demands.map((demand) => [tradeOf(demand), count(demand.searches), linkOf(demand)])}
          />
        </>
      )}
    </Card>
  );
}
