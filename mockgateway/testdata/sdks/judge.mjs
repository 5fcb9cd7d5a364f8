// Reads a JSON list of {typeSafe, question, body}, and prints what the AI SDK makes of each body as the
// reply to that question: valid, refusal or invalid. Nothing is sent: fetch returns the body.
import { json } from "node:stream/consumers";
import { createTypeSafeAi } from "@ai-sdk/typesafe-ai";
import { createGateway, experimental_decide } from "ai-next";

let body;
const fetch = async () => new Response(body, { headers: { "content-type": "application/json" } });
const settings = { baseURL: "http://127.0.0.1:1", apiKey: "mock-key", fetch };
const gateway = createGateway(settings).decisionModel("typesafe-ai/jev");
const typeSafe = createTypeSafeAi(settings).decisionModel("jev-latest");

for (const reply of await json(process.stdin)) {
  body = reply.body;
  const call = { model: reply.typeSafe ? typeSafe : gateway, state: "s", questions: { q: JSON.parse(reply.question) }, maxRetries: 0 };
  console.log(await experimental_decide(call).then(() => "valid", (error) => (error.name === "AI_DecisionRefusalError" ? "refusal" : "invalid")));
}
