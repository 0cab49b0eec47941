import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

import { common } from "../language/common";

interface Props {
  title: string;
  hint?: string;
  isSimulated?: boolean;
  /** Controls that sit beside the title. */
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, hint, isSimulated, tools, children }: Props) {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {isSimulated && <span class="badge warn">{common.simulated}</span>}
        {tools && <div class="tools">{tools}</div>}
        {hint && <p class="quiet">{hint}</p>}
      </header>
      {children}
    </section>
  );
}
