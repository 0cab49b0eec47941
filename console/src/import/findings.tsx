import { count } from "../language/format";
import { Figures, Table } from "../parts/figures";
import { ServerText } from "../parts/states";
import type { ReviewProps } from "./columns_card";
import { mainFields, text } from "./text";

/** The server's refusal speaks of command-line options, so the usual ones are put in the page's own terms. */
function Obstacle({ report: { refusal, columns, bad_row_count }, choices }: Omit<ReviewProps, "onChange">) {
  if (refusal === null) return null;
  const required = (["id", "lat", "lon", "category"] as const).filter((field) =>
    field === "category" ? !choices.category.trim() : field === "id" || !columns.location,
  );
  const lacking = required.filter((field) => !columns[field]).map((field) => mainFields[field]);
  const reason =
    bad_row_count > 0
      ? !choices.skipsBadRows && text.hasBadRows
      : lacking.length > 0 && text.needsColumn(lacking.join(", "));
  return (
    <p class="note warn" role="status">
      {reason || <ServerText>{refusal}</ServerText>}
    </p>
  );
}

export function Findings({ report, choices, onChange }: ReviewProps) {
  const { rows, bad_rows, bad_row_count, notices, refusal } = report;
  const changes = refusal === null ? (["created", "updated", "unchanged"] as const) : [];
  return (
    <>
      <Figures
        items={[
          [text.rows, count(rows)],
          [text.badRows, count(bad_row_count)],
          ...changes.map((change) => [text[change], count(report[change] ?? 0)] as const),
        ]}
      />
      {notices.map((notice) => (
        <p key={notice} class="note">
          <ServerText>{notice}</ServerText>
        </p>
      ))}
      {bad_row_count > 0 && (
        <>
          <Table
            label={text.badRows}
            head={[text.row, text.column, text.value, text.cause]}
            rows={bad_rows.map(({ row, column, value, cause }) => [
              row,
              column,
              value,
              <ServerText>{cause}</ServerText>,
            ])}
          />
          {bad_rows.length < bad_row_count && <p class="quiet">{text.firstOnly(bad_rows.length)}</p>}
          <label class="tools">
            <input
              type="checkbox"
              checked={choices.skipsBadRows}
              onChange={(event) => onChange({ ...choices, skipsBadRows: event.currentTarget.checked })}
            />
            {text.skipBad}
          </label>
        </>
      )}
      <Obstacle report={report} choices={choices} />
    </>
  );
}
