import type { Request, Response } from "@google-cloud/functions-framework";
import { CercaError, type SearchRequest } from "cerca-client";

import { cerca } from "./cerca.js";
import { signedInUser } from "./sign-in.js";

/** Searches for the app. A write key is not rate limited, which matters when all users come from one address. */
export async function search(request: Request, response: Response): Promise<void> {
  const user = await signedInUser(request, response);
  if (!user) return;

  // That key vouches for every search that it logs, so only a verified user's are logged.
  // Without `public_only`, it would also find and sort providers by their private fields.
  const caller = { user_id: user.id, log: user.verified, public_only: true };

  // It may also explain scores, so only named fields pass, in either direction.
  // The server checks their types.
  const { lat, lon, q, category, subcategory, sort, cursor } = (request.body ?? {}) as SearchRequest;
  try {
    const page = await cerca().search({ lat, lon, q, category, subcategory, sort, cursor, ...caller });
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
