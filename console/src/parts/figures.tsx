import type { ComponentChildren } from "preact";

export function Figures({ items }: { items: (readonly [label: string, value: string])[] }) {
  return (
    <dl class="figures">
      {items.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface Bar {
  label: string;
  value: number;
  shown: string;
  tone?: string;
}

/** Labelled bars; the largest fills the width. */
export function Bars({ bars }: { bars: Bar[] }) {
  const largest = Math.max(...bars.map((bar) => bar.value), Number.MIN_VALUE);
  return (
    <ul class="bars">
      {bars.map(({ label, value, shown, tone }) => (
        <li key={label} class={tone}>
          <span>{label}</span>
          <span class="track">
            <span style={{ width: `${(100 * Math.max(value, 0)) / largest}%` }} />
          </span>
          <span class="number">{shown}</span>
        </li>
      ))}
    </ul>
  );
}

export function Table({ label, head, rows }: { label: string; head: string[]; rows: ComponentChildren[][] }) {
  return (
    // It may scroll on a phone, so the keyboard must reach it.
    <div class="table" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
