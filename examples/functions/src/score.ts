import type { Request, Response } from "@google-cloud/functions-framework";
import type { InferenceSession } from "onnxruntime-node";

const featureCount = 15;
const maxRows = 1000;

type Row = (number | null)[];

let session: Promise<InferenceSession> | undefined;

function isRow(row: unknown): row is Row {
  return (
    Array.isArray(row) &&
    row.length === featureCount &&
    row.every((value) => value === null || typeof value === "number")
  );
}

/** Scores rows of features, as a search with `explain` gives them, with a model from `cerca model export`. */
export async function score(request: Request, response: Response): Promise<void> {
  const { features } = (request.body ?? {}) as { features?: unknown };
  if (!Array.isArray(features) || features.length > maxRows || !features.every(isRow)) {
    const error = `features must be up to ${maxRows} rows, each of ${featureCount} numbers or nulls`;
    response.status(400).json({ error, field: "features" });
    return;
  }

  // Loaded on first use, so that the other function does not pay for it when it starts.
  const { InferenceSession, Tensor } = await import("onnxruntime-node");
  session ??= InferenceSession.create(process.env.MODEL_FILE ?? "model.onnx");

  // A missing value is NaN. Float32Array would make null a 0, which the model reads as a real value.
  const values = Float32Array.from(features.flat(), (value) => value ?? NaN);
  const output = await (await session).run({ features: new Tensor(values, [features.length, featureCount]) });
  response.json({ scores: Array.from(output.score.data as Float32Array) });
}
