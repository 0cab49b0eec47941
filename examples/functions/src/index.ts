import { http } from "@google-cloud/functions-framework";

import { score } from "./score.js";
import { search } from "./search.js";
import { token } from "./token.js";

http("search", search);
http("token", token);
http("score", score);
