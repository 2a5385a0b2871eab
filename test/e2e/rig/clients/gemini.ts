import type { Turn } from "../scripted-model";
import type { Client } from "./client";

interface Part {
  text?: string;
  functionResponse?: { id?: string; response: { output?: string; error?: string } };
}

interface ContentRequest {
  contents?: { role: string; parts: Part[] }[];
  tools?: { functionDeclarations?: { name: string }[] }[];
}

function turnOf({ contents = [], tools = [] }: ContentRequest): Turn {
  const parts = contents.flatMap(({ role, parts }) => (role === "user" ? parts : []));
  return {
    said: parts.map((part) => part.text ?? "").join("\n"),
    offered: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
    results: parts
      .flatMap((part) => part.functionResponse ?? [])
      .map(({ id = "", response }) => ({
        // The client may put the tool's name in front.
        id: id.slice(id.indexOf("toolu_")),
        text: response.error ?? response.output ?? JSON.stringify(response),
        isError: response.error !== undefined,
      })),
  };
}

export const gemini: Client<ContentRequest> = {
  headless: (prompt, args) => [...args, "--output-format", "stream-json", "-p", prompt],
  variables: ({ URL }) => ({ GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: URL }),
  files: ({ model = "gemini-2.5-pro", config, untrusted }, { PROJECT }) => ({
    "~/.gemini/trustedFolders.json": untrusted ? {} : { [PROJECT]: "TRUST_FOLDER" },
    "~/.gemini/settings.json": {
      model: { name: model, disableLoopDetection: true },
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      ...config,
    },
  }),
  shellStep: (command) => ({ tool: "run_shell_command", input: { command } }),
  answer(route, request, model) {
    const method = route.split(":")[1];
    if (method === "countTokens") return { totalTokens: 1 };
    if (method !== "generateContent" && method !== "streamGenerateContent") return undefined;
    const move = model.move(turnOf(request));
    const part =
      typeof move === "string" ? { text: move } : { functionCall: { id: move.id, name: move.tool, args: move.input } };
    const reply = {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    };
    return method === "generateContent" ? reply : [reply];
  },
};
