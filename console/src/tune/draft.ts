import type { Config, ConfigPatch, Signals } from "../api/types";
import { keysOf, signalNames } from "../language/common";

export type Profile = keyof Config["weights"];

/** The sliders that the user has moved. Weights are as the sliders stand, whatever they add up to. */
export interface Draft {
  weights?: Signals;
  radiusKm?: number;
  halfLifeHours?: number;
}

const signals = keysOf(signalNames);

export const sumOf = (weights: Signals) => signals.reduce((sum, signal) => sum + weights[signal], 0);

/** Scales to thousandths that add up to exactly 1, as the server demands. The largest takes the remainder. */
export function shares(weights: Signals): Signals {
  const round = (value: number) => Math.round(value * 1000) / 1000;
  const scaled = { ...weights };
  for (const signal of signals) scaled[signal] = round(weights[signal] / sumOf(weights));
  const largest = signals.reduce((best, signal) => (scaled[signal] > scaled[best] ? signal : best));
  scaled[largest] = round(scaled[largest] + 1 - sumOf(scaled));
  return scaled;
}

/** Only what differs from `config`. */
export function patchOf(
  { weights, radiusKm, halfLifeHours }: Draft,
  config: Config,
  profile: Profile,
): ConfigPatch {
  const patch: ConfigPatch = {};
  const scaled = weights && shares(weights);
  if (scaled && signals.some((signal) => scaled[signal] !== config.weights[profile][signal]))
    patch.weights = { [profile]: scaled };
  if (radiusKm && radiusKm !== config.radius_km) patch.radius_km = radiusKm;
  if (halfLifeHours && halfLifeHours !== config.activity.half_life_hours)
    patch.activity = { half_life_hours: halfLifeHours };
  return patch;
}
