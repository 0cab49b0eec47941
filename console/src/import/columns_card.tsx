import type { Schemas } from "../api/types";
import { Card } from "../parts/card";
import { Select, TextField } from "../parts/fields";
import type { Choices } from "./choices";
import { mainFields, otherFields, text } from "./text";

export interface ReviewProps {
  report: Schemas["FileReport"];
  choices: Choices;
  onChange: (choices: Choices) => void;
}

export function ColumnsCard({ report, choices, onChange }: ReviewProps) {
  const columns = { ...report.columns, ...choices.columns };
  const options = [["", text.noColumn] as const, ...report.header.map((name) => [name, name] as const)];
  const selectOf = ([field, label]: [string, string]) => (
    <Select
      key={field}
      label={label}
      value={columns[field] ?? ""}
      options={options}
      onChange={(column) => onChange({ ...choices, columns: { ...choices.columns, [field]: column } })}
    />
  );
  // A field that has no label here goes by its own name.
  const unlabelled = Object.keys(columns).filter((field) => !(field in mainFields || field in otherFields));
  const others = [
    ...Object.entries(otherFields),
    ...unlabelled.map((field): [string, string] => [field, field]),
  ];
  return (
    <Card title={text.columns}>
      <div class="fields">
        {[...Object.entries(mainFields), ...others.filter(([field]) => field in columns)].map(selectOf)}
      </div>
      {(!columns.category || choices.category) && (
        <TextField
          label={text.oneCategory}
          value={choices.category}
          onChange={(category) => onChange({ ...choices, category })}
        />
      )}
      <details>
        <summary>{text.moreFields}</summary>
        <div class="fields">{others.filter(([field]) => !(field in columns)).map(selectOf)}</div>
      </details>
      {report.unused_columns.length > 0 && <p class="quiet">{text.unused(report.unused_columns)}</p>}
    </Card>
  );
}
