// Usage: node scripted.mjs CLIENT < jobs.json
// Asks each job's scripted server through a real SDK, all at once, and prints the SDK's timers and how each job ended.
import { AsyncLocalStorage } from "node:async_hooks";
import { json } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

const running = new AsyncLocalStorage();
const { fetch, setTimeout } = globalThis;
await fetch("data:,"); // Node makes its dispatcher on first use
const Agent = globalThis[Symbol.for("undici.globalDispatcher.1")].constructor;

// An SDK that ignored its base URL would call its real service.
globalThis.fetch = (input, init) => {
  const { origin, hostname } = new URL(input.url ?? input);
  const { base, dispatcher } = running.getStore();
  if (origin !== base || hostname !== "127.0.0.1") throw new Error(`the SDK would have called ${origin}`);
  return fetch(input, { ...init, dispatcher });
};

// The waits are those that the SDK asks for, so a busy machine does not change them. A job may shorten timeouts.
Math.random = () => 0;
globalThis.setTimeout = (callback, ms, ...args) => {
  const job = running.getStore();
  if (job && new Error().stack.split("\n")[2].includes("node_modules")) {
    job.timers.push(ms);
    if (job.timeout && ms >= 10000) ms = job.timeout;
  }
  return setTimeout(callback, ms, ...args);
};

const apiKey = "mock-key";
const asking = (type) => ({ state: "2", questions: { even: { type, instructions: "Even?" } } });

async function aiSDK(name, modelAt) {
  const { createGateway, experimental_evaluate } = await import(name);
  modelAt ??= (base) => createGateway({ baseURL: `${base}/v4/ai`, apiKey }).evaluationModel("typesafe-ai/jev");
  return async (base) => (await experimental_evaluate({ model: modelAt(base), ...asking("boolean") })).answers.even.probability;
}

async function typeSafeSDK(name) {
  const { TypeSafeClient } = await import(name);
  return async (baseURL) => (await new TypeSafeClient({ baseURL, apiKey }).systemOne(asking("noul"))).answers.even.noul;
}

const ask = await {
  ai: () => aiSDK("ai"),
  "ai-next": () => aiSDK("ai-next"),
  provider: async () => {
    const { createTypeSafeAi } = await import("@ai-sdk/typesafe-ai");
    return aiSDK("ai-next", (base) => createTypeSafeAi({ baseURL: `${base}/v1`, apiKey }).decisionModel("jev-latest"));
  },
  typesafe: () => typeSafeSDK("@typesafe-ai/sdk"),
  "typesafe-next": () => typeSafeSDK("typesafe-sdk-next"),
}[process.argv[2]]();

async function run(job) {
  const answered = () => ask(job.base).then((p) => p >= 0 && p <= 1, () => false);
  let ok = await answered();
  if (job.again) ok = await pause(job.again).then(answered);
  return { ok, timers: job.timers };
}

const jobs = await json(process.stdin);
const results = await Promise.all(jobs.map((job) => {
  job.timers = [];
  if (job.timeout) job.dispatcher = new Agent({ headersTimeout: job.timeout });
  return running.run(job, run, job);
}));
process.stdout.write(JSON.stringify(results), () => process.exit());
