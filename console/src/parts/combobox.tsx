import { useEffect, useId, useRef, useState } from "preact/hooks";

import { useQuery } from "../state/use_query";
import { Form } from "./fields";

export interface Option {
  name: string;
  detail: string;
  choose: () => void;
}

interface Props {
  label: string;
  placeholder?: string;
  button: string;
  value: string;
  onChange: (value: string) => void;
  suggest: (typed: string) => Promise<Option[]>;
  /** For text that was entered with no suggestion chosen. */
  onSubmit: (typed: string) => void;
}

// A press that took the focus would close the list before the click.
const keepFocus = (event: MouseEvent) => event.preventDefault();

export function Combobox({ label, placeholder, button, value, onChange, suggest, onSubmit }: Props) {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const typed = value.trim();
  // Suggestions are an aid: if they fail, the box still works.
  const found = useQuery(async () => (isOpen && typed ? suggest(typed) : []), [isOpen, typed]);
  const options = isOpen ? (found.data ?? []) : [];

  const list = useRef<HTMLUListElement>(null);
  // At the foot of a page, the list would open out of sight.
  useEffect(() => {
    if (options.length > 0) list.current?.scrollIntoView({ block: "nearest" });
  }, [options.length]);
  const typedInFull = options.find(({ name }) => name.toLowerCase() === typed.toLowerCase());

  const setList = (open: boolean) => {
    setOpen(open);
    setActive(-1);
  };
  const finish = (option?: Option) => {
    setList(false);
    if (option) option.choose();
    else onSubmit(typed);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") setList(false);
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    setOpen(true);
    if (options.length === 0) return;
    setActive(
      event.key === "ArrowDown" ? (active + 1) % options.length : (active > 0 ? active : options.length) - 1,
    );
  };

  return (
    <Form class="combobox" onSubmit={() => finish(options[active] ?? typedInFull)}>
      <div class="field">
        <label for={id}>{label}</label>
        <input
          id={id}
          type="text"
          role="combobox"
          autocomplete="off"
          aria-autocomplete="list"
          aria-expanded={options.length > 0}
          aria-controls={`${id}-list`}
          aria-activedescendant={options[active] && `${id}-${active}`}
          placeholder={placeholder}
          value={value}
          onKeyDown={onKeyDown}
          onBlur={() => setList(false)}
          onInput={(event) => {
            onChange(event.currentTarget.value);
            setList(true);
          }}
        />
        <ul
          ref={list}
          id={`${id}-list`}
          role="listbox"
          aria-label={label}
          hidden={options.length === 0}
          onMouseDown={keepFocus}
        >
          {options.map((option, index) => (
            <li
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === active}
              onClick={() => finish(option)}
            >
              {option.name} <span class="quiet">{option.detail}</span>
            </li>
          ))}
        </ul>
      </div>
      <button class="primary" onMouseDown={keepFocus}>
        {button}
      </button>
    </Form>
  );
}
