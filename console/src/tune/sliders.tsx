import { common, keysOf, signalNames } from "../language/common";
import { hours, kilometres, percent } from "../language/format";
import { Slider } from "../parts/fields";
import { useStore } from "../state/store";
import { shares, sumOf, type Draft, type Profile } from "./draft";

export function Sliders({
  draft,
  profile,
  onChange,
}: {
  draft: Draft;
  profile: Profile;
  onChange: (draft: Draft) => void;
}) {
  const { config } = useStore();
  const {
    weights = config.weights[profile],
    radiusKm = config.radius_km,
    halfLifeHours = config.activity.half_life_hours,
  } = draft;
  const scaled = shares(weights);
  return (
    <>
      {keysOf(signalNames).map((signal) => (
        <Slider
          key={signal}
          tone={signal}
          label={signalNames[signal]}
          min={0}
          max={1}
          step={0.01}
          value={weights[signal]}
          shown={percent(scaled[signal])}
          onChange={(weight) => {
            const moved = { ...weights, [signal]: weight };
            // Five zeros cannot be scaled, so the last weight stops one step short.
            onChange({ ...draft, weights: sumOf(moved) > 0 ? moved : { ...moved, [signal]: 0.01 } });
          }}
        />
      ))}
      <hr />
      <Slider
        label={common.radius}
        min={0.1}
        max={Math.max(30, config.radius_km)}
        step={0.1}
        value={radiusKm}
        shown={kilometres(radiusKm)}
        onChange={(km) => onChange({ ...draft, radiusKm: km })}
      />
      {config.activity.curve === "exponential" && (
        <Slider
          label={common.halfLife}
          min={1}
          max={Math.max(336, config.activity.half_life_hours)}
          step={1}
          value={halfLifeHours}
          shown={hours(halfLifeHours)}
          onChange={(value) => onChange({ ...draft, halfLifeHours: value })}
        />
      )}
    </>
  );
}
