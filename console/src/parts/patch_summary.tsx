import type { ConfigPatch } from "../api/types";

function settingsIn(value: unknown, path: string): string[] {
  if (value && typeof value === "object" && !Array.isArray(value)) {
    return Object.entries(value).flatMap(([key, inner]) => settingsIn(inner, path ? `${path}.${key}` : key));
  }
  const written = JSON.stringify(value);
  return [`${path} = ${Array.isArray(value) && written.length > 40 ? `[… ${value.length}]` : written}`];
}

/** A configuration patch, a setting at a time. A long list, such as the catalogue, shows only its length. */
export function PatchSummary({ patch }: { patch: ConfigPatch }) {
  return (
    <span class="patch">
      {settingsIn(patch, "").map((setting) => (
        <code key={setting}>{setting}</code>
      ))}
    </span>
  );
}
