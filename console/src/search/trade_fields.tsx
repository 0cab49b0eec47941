import type { Parameters } from "../api/http";
import type { SearchRequest } from "../api/types";
import { common } from "../language/common";
import { Select } from "../parts/fields";
import { useStore } from "../state/store";
import { text } from "./text";

interface Props {
  request: SearchRequest;
  onChange: (changes: Parameters) => void;
}

const named = (items: { name: string }[]) => items.map(({ name }) => [name, name] as const);

export function TradeFields({ request: { category = "", subcategory = "", q }, onChange }: Props) {
  const { categories } = useStore().marketplace;
  const chosen = categories.find(({ name }) => name === category);
  const unlisted = chosen ? [] : [[category, q ? `“${q}”` : category] as const];
  return (
    <>
      <Select
        label={common.category}
        value={category}
        options={[...unlisted, ...named(categories)]}
        onChange={(name) => onChange({ category: name, subcategory: "", q: "" })}
      />
      <Select
        label={common.subcategory}
        value={subcategory}
        options={[["", text.any], ...named(chosen?.subcategories ?? [])]}
        onChange={(name) => onChange({ category, subcategory: name })}
      />
    </>
  );
}
