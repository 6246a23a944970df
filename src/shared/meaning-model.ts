export interface ModelFile {
  /** Within the model's repository. */
  path: string;
  bytes: number;
  sha256: string;
}

export interface Model {
  /** On Hugging Face. */
  repository: string;
  revision: string;
  licence: string;
  files: { tokenizer: ModelFile; weights: ModelFile };
}

/** The model behind search by meaning. Another one needs a new cache format too. */
export const MEANING_MODEL: Model = {
  repository: 'Xenova/all-MiniLM-L6-v2',
  revision: '751bff37182d3f1213fa05d7196b954e230abad9',
  licence: 'Apache-2.0',
  files: {
    tokenizer: {
      path: 'tokenizer.json',
      bytes: 711_661,
      sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
    },
    weights: {
      path: 'onnx/model_quantized.onnx',
      bytes: 22_972_370,
      sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
  },
};

export function sizeOf({ files }: Model): number {
  return files.tokenizer.bytes + files.weights.bytes;
}

/** What a person is told before anything is downloaded. */
export function describeModel(model: Model): string {
  return `${model.repository} (${Math.round(sizeOf(model) / 1e6)} MB, ${model.licence})`;
}
