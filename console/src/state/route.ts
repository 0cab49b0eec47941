import { useLayoutEffect, useState } from "preact/hooks";

import { queryString, type Parameters } from "../api/http";

export interface Route {
  page: string;
  parameters: URLSearchParams;
}

// The route is in the fragment, so a search's place and words reach no proxy's log.
function currentRoute(): Route {
  const [, page = "", query] = /^#\/([^?]*)(.*)$/.exec(location.hash) ?? [];
  return { page, parameters: new URLSearchParams(query) };
}

export const linkTo = (page: string, parameters: Parameters = {}) => `#/${page}${queryString(parameters)}`;

/** Stays on `page`, and changes some parameters; an empty one is dropped. */
export function changeRoute(page: string, changes: Parameters) {
  const merged = Object.entries({ ...Object.fromEntries(currentRoute().parameters), ...changes });
  location.hash = linkTo(page, Object.fromEntries(merged.filter(([, value]) => value !== "")));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
