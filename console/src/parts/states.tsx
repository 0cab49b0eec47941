import type { ComponentChildren } from "preact";

import { Refusal } from "../api/http";
import { common } from "../language/common";
import { say } from "../language/language";
import type { Action } from "../state/use_action";
import type { Query } from "../state/use_query";

const explanations: Record<number, string> = {
  404: say("It was not found.", "No se encontró."),
  412: say(
    "Someone else changed the configuration. Reload the page.",
    "Alguien más cambió la configuración. Recargue la página.",
  ),
  413: say("It is too large for the server.", "Es demasiado grande para el servidor."),
};

/** The server's own words, which are in English. */
export function ServerText({ children }: { children: string }) {
  return (
    <span lang="en" class="server-text">
      {children}
    </span>
  );
}

function Failure({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  return (
    <div class="note bad" role="alert">
      {error instanceof Refusal ? (
        <span>
          <strong>{explanations[error.status] ?? common.failed}</strong>{" "}
          <ServerText>{error.message}</ServerText>
        </span>
      ) : (
        <strong>{common.unreachable}</strong>
      )}
      {onRetry && (
        <button class="small" type="button" onClick={onRetry}>
          {common.retry}
        </button>
      )}
    </div>
  );
}

export function Waiting({ children = common.loading }: { children?: string }) {
  return (
    <p class="waiting" role="status">
      {children}
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

interface LoadedProps<Data> {
  query: Query<Data>;
  /** Otherwise an answer fades while a slow successor loads. */
  keepsBright?: boolean;
  children: (data: Data) => ComponentChildren;
}

export function Loaded<Data>({ query, keepsBright, children }: LoadedProps<Data>) {
  if (query.error) return <Failure error={query.error} onRetry={query.reload} />;
  if (query.data === undefined) return <Waiting />;
  return (
    <div class={keepsBright ? "stack" : "stack fades"} aria-busy={query.isLoading}>
      {children(query.data)}
    </div>
  );
}

export function Outcome({ of, waiting }: { of: Action; waiting?: string }) {
  if (of.isBusy) return <Waiting>{waiting}</Waiting>;
  if (of.error) return <Failure error={of.error} />;
  return of.message ? (
    <p class="note good" role="status">
      {of.message}
    </p>
  ) : null;
}
