// Sends a script that names its model as a string to the mock at MOCK_URL.
import { createGateway } from "ai";

const base = process.env.MOCK_URL;
if (new URL(base).hostname !== "127.0.0.1") throw new Error("MOCK_URL must be on 127.0.0.1");
globalThis.AI_SDK_DEFAULT_PROVIDER = createGateway({ baseURL: `${base}/v4/ai`, apiKey: "mock-key" });
