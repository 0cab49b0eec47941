import { useEffect } from "preact/hooks";

import { adminKey } from "../api/http";
import { ImportPage } from "../import/import_page";
import { keysOf } from "../language/common";
import { LearnPage } from "../learn/learn_page";
import { MarketPage } from "../market/market_page";
import { Empty, Loaded } from "../parts/states";
import { SearchPage } from "../search/search_page";
import { linkTo, useRoute } from "../state/route";
import { loadStore, StoreContext } from "../state/store";
import { useQuery } from "../state/use_query";
import { TunePage } from "../tune/tune_page";
import { pageNames, text } from "./text";

const pages = {
  search: SearchPage,
  tune: TunePage,
  learn: LearnPage,
  market: MarketPage,
  import: ImportPage,
};

function forgetKey() {
  adminKey.forget();
  location.reload();
}

export function Console() {
  const route = useRoute();
  const store = useQuery(loadStore, null);
  const isEmpty = store.data?.marketplace.providers === 0;
  const page = keysOf(pages).find((name) => name === route.page) ?? (isEmpty ? "import" : "search");
  const Page = pages[page];
  const sharesSearch = (name: string) => name === "search" || name === "tune";

  useEffect(() => {
    document.title = `${pageNames[page]} · cerca`;
    scrollTo(0, 0);
    // Named in the address, the page stays when the first import fills the store.
    if (isEmpty && page !== route.page) location.replace(linkTo(page));
  }, [page, isEmpty]);

  return (
    <>
      <header class="top">
        <span class="brand">cerca</span>
        <nav aria-label={text.pages}>
          {keysOf(pages).map((name) => (
            <a
              key={name}
              aria-current={name === page ? "page" : undefined}
              href={linkTo(
                name,
                sharesSearch(name) && sharesSearch(page) ? Object.fromEntries(route.parameters) : {},
              )}
            >
              {pageNames[name]}
            </a>
          ))}
        </nav>
        {store.data?.marketplace.simulated && <span class="badge warn">{text.simulated}</span>}
        {store.data?.marketplace.stateless && <span class="badge warn">{text.stateless}</span>}
        {adminKey.get() && (
          <button class="small" onClick={forgetKey}>
            {text.forgetKey}
          </button>
        )}
      </header>
      <main>
        <h1 class="unseen">{pageNames[page]}</h1>
        <Loaded query={store} keepsBright>
          {(data) => (
            <StoreContext.Provider value={{ ...data, reload: store.reload }}>
              {isEmpty && sharesSearch(page) ? (
                <Empty>
                  {text.noProviders} <a href={linkTo("import")}>{text.importSome}</a>
                </Empty>
              ) : (
                <Page parameters={route.parameters} />
              )}
            </StoreContext.Provider>
          )}
        </Loaded>
      </main>
    </>
  );
}
