import type { Request, Response } from "@google-cloud/functions-framework";
import { Cerca, CercaError, type SearchRequest } from "cerca-client";

let cerca: Cerca | undefined;

/** Searches for the app. A write key is not rate limited, which matters when all users come from one address. */
export async function search(request: Request, response: Response): Promise<void> {
  cerca ??= new Cerca({
    url: process.env.CERCA_URL ?? "",
    key: process.env.CERCA_WRITE_KEY,
    timeoutMs: 3000,
  });

  // That key may also explain scores and read every attribute, so only named fields pass, in either direction.
  // The server checks their types. If users sign in, take user_id from their token instead.
  const { lat, lon, q, category, subcategory, sort, cursor, user_id } = (request.body ?? {}) as SearchRequest;
  try {
    const page = await cerca.search({ lat, lon, q, category, subcategory, sort, cursor, user_id });
    response.json({
      search_id: page.search_id,
      next_cursor: page.next_cursor,
      notice: page.notice,
      results: page.results.map(({ id, name, distance_km, price, rating, rating_count }) => {
        return { id, name, distance_km, price, rating, rating_count };
      }),
    });
  } catch (error) {
    if (error instanceof CercaError && error.kind === "invalid") {
      response.status(400).json({ error: error.message, field: error.field });
    } else {
      console.error(error);
      response.status(503).json({ error: "search is unavailable" });
    }
  }
}
