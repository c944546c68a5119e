// `wrapLanguageModel` for one middleware, since the SDK is the caller's and is never loaded here.
import type { LanguageModelMiddleware } from "ai";
import { fail } from "../errors.js";

type Wrapping = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0];
type Model = Wrapping["model"];
type Params = Wrapping["params"];

export function wrappedModel<Given>(given: Given, middleware: LanguageModelMiddleware): Given {
  const model = given as Model;
  if (typeof model?.doGenerate !== "function") {
    throw fail("invalid_option", "model: expected a provider's model. For a name, pass gateway(name)");
  }
  async function wrapping(type: "generate" | "stream", asked: Params): Promise<Wrapping> {
    const params = (await middleware.transformParams?.({ type, params: asked, model })) ?? asked;
    return { model, params, doGenerate: () => model.doGenerate(params), doStream: () => model.doStream(params) };
  }
  return {
    specificationVersion: model.specificationVersion,
    provider: model.provider,
    modelId: model.modelId,
    get supportedUrls() {
      return model.supportedUrls;
    },
    doGenerate: async (params: Params) => middleware.wrapGenerate?.(await wrapping("generate", params)),
    doStream: async (params: Params) => middleware.wrapStream?.(await wrapping("stream", params)),
  } as Given;
}
