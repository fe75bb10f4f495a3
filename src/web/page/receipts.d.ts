// What the server sends about receipts and bakeoffs.

/** The dashboard's address. */
type Chosen = Record<string, string>;

interface Latency {
  p50_ms: number;
  p95_ms: number;
}
interface Period extends Latency {
  grain: "minute" | "hour" | "day";
  start: string;
  runs: number;
  failed: number;
  cancelled: number;
}
interface ExpertFigures extends Latency {
  expert: string;
  vendor: string;
  calls: number;
  deadline_ms: number;
  timeouts: number;
  errors: number;
  top_hit_share: number;
}
interface Fault {
  expert: string;
  status: string;
}
interface Run {
  id: string;
  at: string;
  door: string;
  class: string;
  outcome: string;
  question: string;
  latency_ms: number;
  hits: number;
}

interface Dashboard extends Latency {
  runs: number;
  failed: number;
  cancelled: number;
  empty: number;
  older_runs: number;
  verdicts: { verdict: string; runs: number; share: number }[];
  periods: Period[];
  experts: ExpertFigures[];
  recent: (Run & { faults: Fault[] })[];
  recent_count: number;
  unanswered_count: number;
  errors: {
    expert: string;
    vendor: string;
    error_class: string | null;
    calls: number;
    last_error: string | null;
    last_run: string;
  }[];
  classes: (Latency & { class: string; runs: number; share: number })[];
  unanswered: { question: string; class: string; runs: number; last_error: string | null; last_run: string }[];
}

interface ExpertCall {
  expert: string;
  vendor: string;
  weight: number | null;
  status: string;
  latency_ms: number;
  prepare_ms: number;
  asked_ms: number | null;
  deadline_ms: number;
  hits: number;
  error_class: string | null;
  error: string | null;
}

interface Receipt extends Run {
  repo: string;
  scope: string | null;
  hit_limit: number | null;
  chosen_experts: string[] | null;
  reason: string;
  confidence: number | null;
  verdict: string | null;
  relation: string | null;
  subjects: string[];
  error: string | null;
  refresh_ms: number;
  gathered_ms: number | null;
  omitted: number;
  bakeoff: string | null;
  arm: string | null;
  experts: ExpertCall[];
  top_hits: {
    repo: string;
    location: string;
    line: number | null;
    name: string | null;
    score: number;
    votes: { expert: string; rank: number }[];
  }[];
}

interface BakeoffArm {
  bakeoff: string;
  at: string;
  arm: string;
  questions: number;
  score: number;
  files: string[];
  repos: string[];
}
interface Outcome {
  score: number;
  note: string;
  error: string | null;
  receipt: string | null;
}

interface Bakeoff {
  id: string;
  files?: string[];
  repos?: string[];
  standing?: string | null;
  verdict: string;
  warnings: string[];
  arms: (Latency & {
    name: string;
    questions: number;
    score: number;
    errors: number;
    answer_bytes: number;
    by_class: Record<string, { score: number }>;
  })[];
  comparisons: {
    arm: string;
    against: string;
    wins: number;
    ties: number;
    losses: number;
    difference: number;
    interval: number[];
  }[];
  questions: { id: string; question: string; class: string; results: Outcome[] }[];
}
