import type { Scenario, ToolStep } from "../scenario";
import type { ScriptedModel } from "../scripted-model";

export interface Places {
  readonly PROJECT: string;
  readonly URL: string;
}

/** How the rig starts one real client, and speaks its model's API. */
export interface Client<Request = unknown> {
  /** What follows the program's name to run one prompt with nobody there. */
  headless(prompt: string, args: readonly string[]): string[];
  variables(places: Places): Record<string, string>;
  /** The user's own configuration, which points the client at the mock. A scenario's files win. */
  files(scenario: Scenario, places: Places): Record<string, string | object>;
  shellStep(command: string): ToolStep;
  /** A list of server-sent events, one JSON body, or nothing for a route that is not served. */
  answer(route: string, request: Request, model: ScriptedModel, serial: number): object[] | object | undefined;
}
