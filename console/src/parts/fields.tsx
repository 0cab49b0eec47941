import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

export function Form({
  onSubmit,
  ...rest
}: {
  onSubmit: () => void;
  class: string;
  children: ComponentChildren;
}) {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}

export function TextField({
  label,
  onChange,
  type,
  ...rest
}: FieldProps<string> & { type?: "password"; required?: boolean; placeholder?: string }) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        {...rest}
        {...(type ? { type } : { type: "text" as const })}
        autocomplete="off"
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
}: FieldProps<Value> & { options: (readonly [Value, string])[] }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
        {options.map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

export const optionsOf = <Value extends string>(names: Record<Value, string>) =>
  Object.entries(names) as [Value, string][];

export function Slider({
  label,
  shown,
  tone,
  onChange,
  ...range
}: FieldProps<number> & { shown: string; tone?: string; min: number; max: number; step: number }) {
  const id = useId();
  return (
    <div class={`slider ${tone ?? ""}`}>
      <label for={id}>{label}</label>
      <span aria-hidden="true">{shown}</span>
      <input
        id={id}
        type="range"
        {...range}
        aria-valuetext={shown}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
