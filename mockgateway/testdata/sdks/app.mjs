// A small support desk on the AI SDK. For each ticket it asks three questions side by side, each as soon as its
// own look-up is done, and then a fourth that needs their answers. It prints its own counts and times.
//
//   node app.mjs BASE_URL [TICKETS] [TICKETS_A_SECOND]
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { createGateway, experimental_evaluate as evaluate } from "ai";

const [base, tickets = 40, rate = 10] = process.argv.slice(2);
const own = { attempts: 0, calls: { ok: [], failed: [] }, tickets: { ok: [], failed: [] } };
const counted = (...request) => (own.attempts++, fetch(...request));
const model = createGateway({ baseURL: `${base}/v4/ai`, apiKey: "app-key-5f2c81d7", fetch: counted })
  .evaluationModel("typesafe-ai/jev");

const questions = {
  refund: { type: "boolean", instructions: "Is a refund requested?" },
  team: { type: "choice", instructions: "Which team should take this?", criteria: { billing: null, technical: null } },
  urgency: { type: "score", instructions: "How urgent is it?", criteria: ["can wait", "this week", "today"] },
  escalate: { type: "boolean", instructions: "Should a person see this first?" },
};

async function timed(times, work) {
  const began = performance.now();
  const outcome = await work().then((value) => ({ value }), (error) => ({ error }));
  times[outcome.error ? "failed" : "ok"].push(performance.now() - began);
  if (outcome.error) throw outcome.error;
  return outcome.value;
}

async function handle(number) {
  const trace = randomBytes(16).toString("hex");
  const ask = (state, id) => timed(own.calls, () => evaluate({
    model, state, questions: { [id]: questions[id] },
    headers: { traceparent: `00-${trace}-${randomBytes(8).toString("hex")}-01` },
  }));
  const ticket = { number, text: "I was charged twice for my order." };
  const first = await Promise.allSettled([
    ask(ticket, "refund"),
    sleep(6).then(() => ask(ticket, "team")),
    sleep(12).then(() => ask(ticket, "urgency")),
  ]);
  if (first.some(({ status }) => status === "rejected")) throw new Error("a question went unanswered");
  await ask({ number, team: first[1].value.answers.team.choice }, "escalate");
}

await fetch(`${base}/health`); // loads Node's HTTP client, so that the first ticket is like the rest
await Promise.allSettled(Array.from({ length: tickets }, (_, i) =>
  sleep((1000 * i) / rate).then(() => timed(own.tickets, () => handle(i)))));
console.log(JSON.stringify(own));
