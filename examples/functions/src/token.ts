import type { Request, Response } from "@google-cloud/functions-framework";

import { cerca } from "./cerca.js";
import { signedInUser } from "./sign-in.js";

/** Gives a verified user a cerca token, with which the app calls cerca directly for an hour. */
export async function token(request: Request, response: Response): Promise<void> {
  const user = await signedInUser(request, response);
  if (!user) return;
  if (!user.verified) {
    response.status(403).json({ error: "verify an e-mail address or a phone number first" });
    return;
  }

  try {
    response.set("Cache-Control", "no-store").json(await cerca().createToken({ user_id: user.id }));
  } catch (error) {
    console.error(error);
    response.status(503).json({ error: "tokens are unavailable" });
  }
}
