// Usage: node ask.mjs BASE CLIENT
// Asks the mock at BASE one question of each type through a real SDK, and prints what the SDK returned.
const [base, client] = process.argv.slice(2);
if (new URL(base).hostname !== "127.0.0.1") throw new Error("BASE must be on 127.0.0.1");

// An SDK that ignored BASE would call its real service.
const { fetch } = globalThis;
globalThis.fetch = (input, init) => {
  const { origin } = new URL(input.url ?? input);
  if (origin !== base) throw new Error(`the SDK would have called ${origin}`);
  return fetch(input, init);
};

const apiKey = "mock-key";
// Long enough for an SDK that compresses large bodies to do so.
const state = { ticket: "My card was charged twice. ".repeat(50) };
const questions = (boolean) => ({
  refund: { type: boolean, instructions: "Is a refund requested?" },
  team: { type: "choice", instructions: "Which team?", criteria: { billing: "Charges", technical: "Bugs", other: null } },
  urgency: { type: "score", instructions: "How urgent?", criteria: ["can wait", "this week", "today"] },
});

async function aiSDK(name, ownModel) {
  const { createGateway, experimental_evaluate } = await import(name);
  const model = ownModel ?? createGateway({ baseURL: `${base}/v4/ai`, apiKey }).evaluationModel("typesafe-ai/jev");
  const { answers, usage } = await experimental_evaluate({ model, state, questions: questions("boolean") });
  return { refund: answers.refund.probability, team: answers.team.choice, urgency: answers.urgency.score, tokens: usage.inputTokens };
}

async function typeSafeSDK(name, baseURL, model) {
  const { TypeSafeClient } = await import(name);
  const { answers, usage } = await new TypeSafeClient({ baseURL, apiKey }).systemOne({ model, state, questions: questions("noul") });
  return { refund: answers.refund.noul, team: answers.team.choice, urgency: answers.urgency.score, tokens: usage.input_tokens };
}

async function openRouterSDK(create, serverURL) {
  const { OpenRouter } = await import("@openrouter/sdk");
  // Left alone it retries for an hour, after random waits. These make three attempts: at 0, 0.5 and 6 s.
  Math.random = () => 0.5;
  const backoff = { initialInterval: 5000, maxInterval: 60000, exponent: 1, maxElapsedTime: 5900 };
  const decisionsRequest = { model: "~typesafe/jev-latest", sessionId: "s1", state, questions: questions("noul") };
  // The decisions call ignores the client's serverURL, so each call has its own.
  const options = { serverURL, retries: { strategy: "backoff", backoff } };
  const { answers, usage } = await create(new OpenRouter({ apiKey, serverURL }))({ decisionsRequest }, options);
  if (Math.abs(usage.cost - usage.inputTokens * 42e-9) < 1e-12) {
    return { refund: answers.refund.noul, team: answers.team.choice, urgency: answers.urgency.score, tokens: usage.inputTokens };
  }
  throw new Error(`${usage.inputTokens} tokens cost ${usage.cost}`);
}

const clients = {
  "openrouter-1.3.19": () => openRouterSDK((client) => (...args) => client.alpha.decisions.create(...args), base),
  "openrouter-1.3.19-systemone": () => openRouterSDK((client) => (...args) => client.systemOne.create(...args), `${base}/api/v1`),
  "ai-7.0.107": () => aiSDK("ai"),
  "ai-7.1.21": () => aiSDK("ai-next"),
  "provider-3.0.38": async () => {
    const { createTypeSafeAi } = await import("@ai-sdk/typesafe-ai");
    return aiSDK("ai-next", createTypeSafeAi({ baseURL: `${base}/v1`, apiKey }).decisionModel("jev-latest"));
  },
  "typesafe-0.6.0": () => typeSafeSDK("@typesafe-ai/sdk", base, "jev-latest"),
  "typesafe-0.6.0-gateway": () => typeSafeSDK("@typesafe-ai/sdk", `${base}/typesafe`, "typesafe-ai/jev"),
  "typesafe-0.7.0": () => typeSafeSDK("typesafe-sdk-next", base, "jev-latest"),
};
console.log(JSON.stringify(await clients[client]().catch((error) => ({ error: error.message }))));
