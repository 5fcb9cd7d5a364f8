// An application on code that probe tune printed. For each ticket it asks three questions a few milliseconds apart,
// and checks that each gets its own answer. It prints its calls' times.
//
//   node tuned.mjs FILE_URL BASE_URL TICKETS TICKETS_A_SECOND
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

const [file, base, tickets, rate] = process.argv.slice(2);
Object.assign(process.env, { TYPESAFE_BASE_URL: base, TYPESAFE_API_KEY: "app-key-5f2c81d7" });
const code = await import(file);
const connect = code.ask && (code.connect ?? (await import("ai")).createGateway);
const model = connect?.({ baseURL: `${base}/v4/ai`, apiKey: "app-key-5f2c81d7" }).evaluationModel("typesafe-ai/jev");

// Code for a client that is not installed replaces the global fetch, and code for no client exports its own.
async function plain(request, headers) {
  const body = JSON.stringify({ model: "jev-latest", ...request });
  return (await (code.tunedFetch ?? fetch)(`${base}/v1/systemone`, { method: "POST", headers, body })).json();
}

async function ask(request, headers) {
  if (!model) return code.client ? code.client.systemOne(request, { headers }) : plain(request, headers);
  const result = await code.ask({ model, headers, ...request });
  result.answers.pick.confidence = result.providerMetadata.typesafe.confidence.pick;
  return result;
}

const own = { ok: [], failed: 0, wrong: 0 };
async function handle(number) {
  const trace = randomBytes(16).toString("hex");
  await Promise.all(["team", "tone", "topic"].map(async (name, i) => {
    await sleep(6 * i);
    const pick = { type: "choice", instructions: `Which ${name}?`, criteria: { [`${name} a`]: null, [`${name} b`]: null } };
    const headers = { "content-type": "application/json", traceparent: `00-${trace}-${randomBytes(8).toString("hex")}-01` };
    const began = performance.now();
    try {
      const { answers } = await ask({ state: { number }, questions: { pick } }, headers);
      const its = Object.keys(answers).length === 1 && answers.pick.choice.startsWith(name);
      own.wrong += !(its && answers.pick.confidence >= 0);
      own.ok.push(performance.now() - began);
    } catch {
      own.failed++;
    }
  }));
}

await fetch(`${base}/health`); // loads Node's HTTP client, so that the first ticket is like the rest
await Promise.all(Array.from({ length: tickets }, (_, i) => sleep((1000 * i) / rate).then(() => handle(i))));
console.log(JSON.stringify(own));
