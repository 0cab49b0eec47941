import type { SearchResult } from "../api/types";
import { common, keysOf, signalNames } from "../language/common";
import { decimal } from "../language/format";

const signals = keysOf(signalNames);

export function SignalLegend() {
  return (
    <ul class="legend">
      {signals.map((signal) => (
        <li key={signal} class={signal}>
          {signalNames[signal]}
        </li>
      ))}
      <li class="gate">{common.gate}</li>
    </ul>
  );
}

/** Each signal's weighted share, on a scale of 0 to 1. Hatching covers the part that the gate takes away. */
export function SignalBar({ result: { signals: values, weights, gate = 1 } }: { result: SearchResult }) {
  if (!values || !weights) return null;
  const describe = (signal: (typeof signals)[number]) =>
    `${signalNames[signal]} ${decimal(values[signal])} × ${decimal(weights[signal])}`;
  const shares = signals.map((signal) => values[signal] * weights[signal]);
  const total = shares.reduce((sum, share) => sum + share);
  const gateText = `${common.gate} × ${decimal(gate)}`;
  return (
    <div class="signal-bar" role="img" aria-label={[...signals.map(describe), gateText].join("; ")}>
      {signals.map((signal, index) => (
        <span
          key={signal}
          class={signal}
          title={describe(signal)}
          style={{ width: `${100 * (shares[index] ?? 0)}%` }}
        />
      ))}
      {gate < 1 && (
        <span
          class="gate"
          title={gateText}
          style={{ left: `${100 * total * gate}%`, width: `${100 * total * (1 - gate)}%` }}
        />
      )}
    </div>
  );
}
