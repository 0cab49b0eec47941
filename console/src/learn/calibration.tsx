import { api } from "../api/api";
import { common } from "../language/common";
import { decimal, hours } from "../language/format";
import { Card } from "../parts/card";
import { Table } from "../parts/figures";
import { Loaded, Outcome } from "../parts/states";
import { useStore } from "../state/store";
import { useAction } from "../state/use_action";
import { useQuery } from "../state/use_query";
import { text } from "./text";

interface PartProps {
  title: string;
  basis: string;
  missing: string | null;
  estimates: { name: string; value: number; low: number; high: number }[];
  format?: (value: number) => string;
}

function Part({ title, basis, missing, estimates, format = decimal }: PartProps) {
  return (
    <div>
      <div class="tools spread">
        <h3>{title}</h3>
        <span class="quiet">{basis}</span>
      </div>
      {missing ? (
        <p class="quiet">{text.missing(missing)}</p>
      ) : (
        <Table
          label={title}
          head={[text.proposal, text.estimate, text.interval]}
          rows={estimates.map(({ name, value, low, high }) => [
            name,
            format(value),
            `${format(low)} – ${format(high)}`,
          ])}
        />
      )}
    </div>
  );
}

export function Calibration() {
  const store = useStore();
  const calibration = useQuery(api.calibration, store.etag);
  const action = useAction();
  return (
    <Card title={text.calibration} hint={text.calibrationHint} isSimulated={calibration.data?.simulated}>
      <Loaded query={calibration}>
        {({ affinities, half_life, star_values, patch }) => {
          const apply = async () => {
            await api.patchConfig(patch, store.etag);
            store.reload();
            return text.applied;
          };
          return (
            <>
              <Part
                title={text.affinities}
                basis={text.basis(affinities.users, common.users)}
                missing={affinities.missing}
                estimates={affinities.pairs
                  .filter((pair) => pair.proposed)
                  .map((pair) => ({ ...pair, name: pair.categories.join(" + ") }))}
              />
              <Part
                title={common.halfLife}
                basis={text.basis(half_life.searches, common.searches)}
                missing={half_life.missing}
                format={hours}
                estimates={half_life.hours ? [{ ...half_life.hours, name: common.halfLife }] : []}
              />
              <Part
                title={text.starValues}
                basis={text.basis(star_values.occasions, text.rehires)}
                missing={star_values.missing}
                estimates={(star_values.values ?? []).map((value, index) => ({
                  ...value,
                  name: `${index + 1} ★`,
                }))}
              />
              {Object.keys(patch).length > 0 && (
                <button class="primary" disabled={action.isBusy} onClick={() => action.run(apply)}>
                  {text.apply}
                </button>
              )}
            </>
          );
        }}
      </Loaded>
      <Outcome of={action} />
    </Card>
  );
}
