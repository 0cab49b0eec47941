import { useState } from "preact/hooks";

import type { Schemas } from "../api/types";
import { Calibration } from "./calibration";
import { Experiments } from "./experiments";
import { Models } from "./models";
import { Training } from "./training";

export function LearnPage() {
  const [report, setReport] = useState<Schemas["TrainReport"]>();
  return (
    <div class="halves">
      <div class="stack">
        <Training report={report} onTrained={setReport} />
        <Models newest={report?.model} />
      </div>
      <div class="stack">
        <Experiments />
        <Calibration />
      </div>
    </div>
  );
}
