import type { Request, Response } from "@google-cloud/functions-framework";
import { initializeApp } from "firebase-admin/app";
import { getAuth } from "firebase-admin/auth";

const auth = getAuth(initializeApp());

// firebase-admin gives a bad token and a failure to get Google's keys the same code. Only the message differs.
const keysUnavailable = /^Error (fetching public keys|while making request)/;

export interface User {
  id: string;
  /** Has shown an e-mail address or a phone number to be theirs. Other accounts can be made in bulk. */
  verified: boolean;
}

/** The user whose Firebase ID token came with the request. If there is none, this answers and gives null. */
export async function signedInUser(request: Request, response: Response): Promise<User | null> {
  const idToken = /^Bearer (\S+)$/i.exec(request.get("Authorization") ?? "")?.[1] ?? "";
  try {
    const claims = await auth.verifyIdToken(idToken);
    return { id: claims.uid, verified: claims.email_verified === true || Boolean(claims.phone_number) };
  } catch (error) {
    console.error(String(error));
    if (error instanceof Error && keysUnavailable.test(error.message)) {
      response.status(503).json({ error: "sign-in is unavailable" });
    } else {
      response
        .status(401)
        .set("WWW-Authenticate", "Bearer")
        .json({ error: "send a valid Firebase ID token" });
    }
    return null;
  }
}
