import {
  BarController,
  BarElement,
  CategoryScale,
  Chart as ChartJs,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { useEffect, useRef } from "preact/hooks";

import { locale } from "../language/language";

ChartJs.register(
  BarController,
  BarElement,
  CategoryScale,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

export interface Series {
  label: string;
  values: number[];
  /** A colour's name in theme.css, or one for each value. */
  tones: string[];
  /** An interval's two edges are drawn as one band; the upper comes straight after the lower. */
  edge?: "lower" | "upper";
}

interface Props {
  kind: "bar" | "line";
  description: string;
  /** A label may have several lines. */
  labels: (string | string[])[];
  series: Series[];
  formatValue: (value: number) => string;
  isSmall?: boolean;
}

function draw(canvas: HTMLCanvasElement, { kind, labels, series, formatValue, isSmall }: Props) {
  const style = getComputedStyle(canvas);
  const color = (tone: string) => style.getPropertyValue(`--${tone}`);
  const ticks = { color: color("quiet"), maxRotation: 0, autoSkipPadding: 16 };
  const datasets = series.map(({ label, values, tones, edge }) => ({
    label,
    data: values,
    borderColor: tones.map(color),
    backgroundColor: tones.map(color),
    borderWidth: edge || kind === "bar" ? 0 : 2,
    borderRadius: 2,
    categoryPercentage: 0.96,
    pointRadius: values.length === 1 ? 3 : 0,
    fill: edge === "upper" && "-1",
  }));
  return new ChartJs(canvas, {
    type: kind,
    data: { labels, datasets },
    options: {
      locale,
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      scales: {
        x: { ticks, grid: { display: false }, border: { color: color("line") } },
        y: {
          display: !isSmall,
          beginAtZero: true,
          border: { display: false },
          grid: { color: color("line") },
          ticks: { ...ticks, maxTicksLimit: 6, callback: (value) => formatValue(Number(value)) },
        },
      },
      plugins: {
        legend: {
          display: series.filter(({ edge }) => !edge).length > 1,
          position: "bottom",
          labels: { color: color("quiet"), boxWidth: 10, boxHeight: 10 },
        },
        tooltip: {
          callbacks: { label: ({ dataset, raw }) => `${dataset.label ?? ""}: ${formatValue(Number(raw))}` },
        },
      },
    },
  });
}

export function Chart(props: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = canvas.current;
    if (!element) return;
    let chart = draw(element, props);
    // A canvas does not follow the style sheet from light to dark.
    const darkness = matchMedia("(prefers-color-scheme: dark)");
    darkness.onchange = () => {
      chart.destroy();
      chart = draw(element, props);
    };
    return () => {
      darkness.onchange = null;
      chart.destroy();
    };
  }, [JSON.stringify([props.labels, props.series])]);
  return (
    <div class={props.isSmall ? "chart small" : "chart"}>
      <canvas ref={canvas} role="img" aria-label={props.description} />
    </div>
  );
}
