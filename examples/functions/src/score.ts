import type { Request, Response } from "@google-cloud/functions-framework";
import type { InferenceSession } from "onnxruntime-node";

const fewestFeatures = 15;
const maxRows = 1000;

type Row = (number | null)[];

let session: Promise<InferenceSession> | undefined;

function isRow(row: unknown): row is Row {
  return (
    Array.isArray(row) &&
    row.length >= fewestFeatures &&
    row.every((value) => value === null || typeof value === "number")
  );
}

/** Scores rows of a model's inputs, from a search with `explain`, with that model from `cerca model export`. */
export async function score(request: Request, response: Response): Promise<void> {
  const { features } = (request.body ?? {}) as { features?: unknown };
  if (!Array.isArray(features) || features.length > maxRows || !features.every(isRow)) {
    const error = `features must be up to ${maxRows} rows, each of at least ${fewestFeatures} numbers or nulls`;
    response.status(400).json({ error, field: "features" });
    return;
  }

  // Loaded on first use, so that the other functions do not pay for it when they start.
  const { InferenceSession, Tensor } = await import("onnxruntime-node");
  session ??= InferenceSession.create(process.env.MODEL_FILE ?? "model.onnx");

  const model = await session;

  // Inputs that a row stops short of are missing.
  const [input] = model.inputMetadata;
  const width = input.isTensor ? Number(input.shape[1]) : fewestFeatures;
  const cells = features.flatMap((row) => Array.from({ length: width }, (_, column) => row[column]));

  // A missing value is NaN. Float32Array would make null a 0, which the model reads as a real value.
  const values = Float32Array.from(cells, (value) => value ?? NaN);
  const output = await model.run({ features: new Tensor(values, [features.length, width]) });
  response.json({ scores: Array.from(output.score.data as Float32Array) });
}
