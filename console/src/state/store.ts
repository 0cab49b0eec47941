import { createContext } from "preact";
import { useContext } from "preact/hooks";

import { api } from "../api/api";
import type { Place } from "../api/types";

export async function loadStore() {
  const [marketplace, settings] = await Promise.all([api.marketplace(), api.config()]);
  const [lat = 0, lon = 0] = marketplace.center ?? [];
  return { marketplace, ...settings, center: { lat, lon } satisfies Place };
}

/** What every page needs to know of the store. A page that changes it calls `reload`. */
export type Store = Awaited<ReturnType<typeof loadStore>> & { reload: () => void };

export const StoreContext = createContext<Store | null>(null);

export function useStore(): Store {
  const store = useContext(StoreContext);
  if (!store) throw new Error("a page was drawn before the store was read");
  return store;
}
