import type { LogRecord } from "../../audit/log/record";
import type { Verdict } from "../../model/verdict";
import { agentOf, callText, causeOf, shorten } from "../log/describe";
import type { Gaps } from "../replay/rejudge";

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

/** What `--json` prints. docs/audit-log.md describes it. */
export interface Summary {
  readonly version: 1;
  readonly source: "log" | "replay";
  readonly files: number;
  readonly from?: string;
  readonly to?: string;
  readonly totals: Counts;
  /** Of the denials, those that really stopped a call. */
  readonly blocked: number;
  readonly byRule: readonly (Counts & { readonly rule: string; readonly layer?: string })[];
  readonly byStage: readonly (Counts & { readonly stage: string })[];
  readonly byAgent: readonly (Counts & { readonly agent: string })[];
  readonly byTool: readonly (Counts & { readonly tool: string })[];
  readonly commonest: readonly Refusal[];
  readonly gaps: Gaps;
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
  private readonly refusals = new Tally<Pick<Refusal, "action" | "rule"> & { examples?: string[] }>({
    action: OTHER,
    rule: OTHER,
  });
  private blocked = 0;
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
      byRule: this.rules.ranked(),
      byStage: this.stages.ranked(),
      byAgent: this.agents.ranked(),
      byTool: this.tools.ranked(),
      commonest: commonest.map((refusal) => ({ ...refusal, examples: refusal.examples ?? [] })),
      gaps,
    };
  }
}
