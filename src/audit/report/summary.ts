import type { Verdict } from "../../model/verdict";
import { agentOf, callText, causeOf, hostOf, shorten } from "../log/describe";
import type { Losses } from "../log/losses";
import type { LogRecord } from "../log/record";

/** Past this many groups of one kind, further ones are counted together. */
const MAX_GROUPS = 2000;
const OTHER = "(other)";
const COMMONEST = 20;
const EXAMPLES = 3;
const EXAMPLE_LENGTH = 300;

export type Counts = Record<Verdict | "calls", number>;

export interface Refusal extends Counts {
  /** `git push`, `write src/`. */
  readonly action: string;
  readonly rule: string;
  readonly examples: string[];
}

/** The calls that are missing, could not be judged, or were judged with less than their whole text. */
export interface Gaps extends Losses {
  /** Not judged: the log holds too little of the command. */
  incomplete: number;
  /** Not judged: the record is no valid call. */
  invalid: number;
  /** Judged without their secrets or heredoc bodies. */
  altered: number;
  skippedLines: number;
}

/** What `--json` prints. docs/reference/audit-log.md describes it. */
export interface Summary {
  readonly version: 1;
  readonly source: "log" | "replay";
  readonly files: number;
  readonly from?: string;
  readonly to?: string;
  readonly totals: Counts;
  /** Of the denials, those that really stopped a call. */
  readonly blocked: number;
  /** Of the allowed calls, those that were confined, and those that a person let through. */
  readonly sandboxed: number;
  readonly allowedOnce: number;
  readonly byRule: readonly (Counts & { readonly rule: string; readonly layer?: string })[];
  readonly byStage: readonly (Counts & { readonly stage: string })[];
  readonly byAgent: readonly (Counts & { readonly agent: string })[];
  readonly byTool: readonly (Counts & { readonly tool: string })[];
  readonly byUser: readonly (Counts & { readonly user: string; readonly machine: string })[];
  readonly byPolicy: readonly (Counts & { readonly policy: string })[];
  readonly byHost: readonly (Counts & { readonly host: string })[];
  readonly commonest: readonly Refusal[];
  readonly gaps: Gaps;
}

/** Whether a denial may be missing from a log. A transcript that is still being written often ends in half a line. */
export function isIncomplete({ source, gaps }: Summary): boolean {
  return gaps.lossMarks.length > 0 || gaps.unwritable !== undefined || (source === "log" && gaps.skippedLines > 0);
}

export function noCounts(): Counts {
  return { calls: 0, allow: 0, ask: 0, deny: 0 };
}

export function count(counts: Counts, verdict: Verdict, times = 1): void {
  counts.calls += times;
  counts[verdict] += times;
}

class Tally<Label extends object> {
  private readonly groups = new Map<string, Label & Counts>();

  constructor(private readonly overflow: Label) {}

  add(label: Label, verdict: Verdict): Label & Counts {
    const wanted = JSON.stringify(label);
    const key = this.groups.has(wanted) || this.groups.size < MAX_GROUPS ? wanted : OTHER;
    const group = this.groups.get(key) ?? { ...(key === OTHER ? this.overflow : label), ...noCounts() };
    this.groups.set(key, group);
    count(group, verdict);
    return group;
  }

  /** Most refusals first. */
  ranked(): (Label & Counts)[] {
    return [...this.groups.values()].sort((a, b) => b.deny + b.ask - (a.deny + a.ask) || b.calls - a.calls);
  }
}

export class Summariser {
  private readonly totals = noCounts();
  private readonly rules = new Tally<{ rule: string; layer?: string }>({ rule: OTHER });
  private readonly stages = new Tally({ stage: OTHER });
  private readonly agents = new Tally({ agent: OTHER });
  private readonly tools = new Tally({ tool: OTHER });
  private readonly users = new Tally({ user: OTHER, machine: OTHER });
  private readonly policies = new Tally({ policy: OTHER });
  private readonly hosts = new Tally({ host: OTHER });
  private readonly refusals = new Tally<Pick<Refusal, "action" | "rule"> & { examples?: string[] }>({
    action: OTHER,
    rule: OTHER,
  });
  private blocked = 0;
  private sandboxed = 0;
  private allowedOnce = 0;
  private first = Infinity;
  private last = -Infinity;

  add(record: LogRecord): void {
    const { verdict } = record;
    const time = Date.parse(record.time);
    if (time < this.first) this.first = time;
    if (time > this.last) this.last = time;
    count(this.totals, verdict);
    this.stages.add({ stage: record.stage ?? "none" }, verdict);
    this.agents.add({ agent: agentOf(record) }, verdict);
    this.tools.add({ tool: record.tool || "unknown" }, verdict);
    this.users.add({ user: record.user ?? "unknown", machine: record.machine ?? "unknown" }, verdict);
    this.policies.add({ policy: record.policy ?? "unknown" }, verdict);
    this.hosts.add({ host: hostOf(record) }, verdict);
    if (record.sandboxed) this.sandboxed++;
    if (record.allowedOnce !== undefined) this.allowedOnce++;
    if (verdict === "allow") return;
    if (verdict === "deny" && record.mode === "enforce") this.blocked++;
    const rule = causeOf(record);
    this.rules.add({ rule, layer: record.layer }, verdict);
    const refusal = this.refusals.add({ action: record.action ?? (record.tool || "unknown"), rule }, verdict);
    const example = shorten(callText(record), EXAMPLE_LENGTH);
    refusal.examples ??= [];
    if (refusal.examples.length < EXAMPLES && !refusal.examples.includes(example)) refusal.examples.push(example);
  }

  summary(source: Summary["source"], files: number, gaps: Gaps): Summary {
    const commonest = this.refusals.ranked().slice(0, COMMONEST);
    return {
      version: 1,
      source,
      files,
      from: new Date(this.first).toJSON() ?? undefined,
      to: new Date(this.last).toJSON() ?? undefined,
      totals: this.totals,
      blocked: source === "log" ? this.blocked : 0,
      sandboxed: this.sandboxed,
      allowedOnce: this.allowedOnce,
      byRule: this.rules.ranked(),
      byStage: this.stages.ranked(),
      byAgent: this.agents.ranked(),
      byTool: this.tools.ranked(),
      byUser: this.users.ranked(),
      byPolicy: this.policies.ranked(),
      byHost: this.hosts.ranked(),
      commonest: commonest.map((refusal) => ({ ...refusal, examples: refusal.examples ?? [] })),
      gaps,
    };
  }
}
