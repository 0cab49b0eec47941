import { useState } from "preact/hooks";

export interface Action {
  isBusy: boolean;
  error?: unknown;
  message?: string;
  /** `work` may return what to tell the user. */
  run: (work: () => Promise<string | undefined>) => void;
}

/** Something that the user asks for, such as a save, and how it went. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  const run: Action["run"] = (work) => {
    setState({ isBusy: true });
    work().then(
      (message) => setState({ isBusy: false, message }),
      (error: unknown) => setState({ isBusy: false, error }),
    );
  };
  return { ...state, run };
}
