import type { ClientName } from "../scenario";
import { claude } from "./claude";
import type { Client } from "./client";
import { codex } from "./codex";
import { gemini } from "./gemini";
import { opencode } from "./opencode";

export const CLIENTS: Readonly<Record<ClientName, Client>> = { claude, codex, gemini, opencode };
