import { http } from "@google-cloud/functions-framework";

import { score } from "./score.js";
import { search } from "./search.js";

http("search", search);
http("score", score);
