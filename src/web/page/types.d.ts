// What the server sends, and what the bundles define.

declare const Chart: typeof import("chart.js").Chart;
declare const hljs: import("highlight.js").HLJSApi;

type Child = Node | string | number | false | null | undefined | Child[];
type Params = Record<string, string | number | null | undefined>;
type View = (params: URLSearchParams) => { title: string; content: Child };
type Provenance = "EXTRACTED" | "INFERRED" | "AMBIGUOUS";

interface About {
  root: string;
  repos: string[];
  progress: [number, number] | null;
}

interface Hit {
  path: string | null;
  line: number | null;
  end_line: number | null;
  qualified: string | null;
  kind: string | null;
  snippet: string;
  lines: number[];
  experts: string[];
  group?: string;
  detail?: string;
  depth?: number;
  direct?: boolean;
  via?: string;
  provenance?: Provenance;
  notes?: { text: string; author: string; changed: boolean; file?: string }[];
  commit?: string;
  author?: string;
  date?: string;
  subject?: string;
  url?: string;
  text?: string;
}

interface Hop {
  path: string;
  line: number;
  name: string | null;
  qualified?: string;
  via?: string;
  site?: number;
  source?: string;
  provenance?: Provenance;
  detail?: string;
}

interface Answer {
  question: string;
  class: string;
  summary: string;
  hits: Hit[];
  omitted: number;
  paths: { hops: Hop[] }[];
  warnings?: string[];
  receipt: { id: string; reason: string; experts: { id: string; status: string; latency_ms: number; hits: number }[] };
}

type Place = { part?: string; file?: string; symbol?: string; line?: number };
interface Shape {
  label: string;
  kind: string;
  size: number;
  fan_in: number;
  is_hub: boolean;
  is_neighbour: boolean;
  place: Place;
}
interface Arrow {
  from: number;
  to: number;
  count: number;
  provenance: Provenance;
}
interface Opened {
  trail: Shape[];
  shapes: Shape[];
  arrows: Arrow[];
}

interface Latency {
  p50_ms: number;
  p95_ms: number;
}
interface Period extends Latency {
  grain: "minute" | "hour" | "day";
  start: string;
  runs: number;
  failed: number;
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
  empty: number;
  verdicts: { verdict: string; runs: number; share: number }[];
  periods: Period[];
  experts: ExpertFigures[];
  recent: Run[];
  errors: { expert: string; error_class: string | null; calls: number; last_error: string | null; last_run: string }[];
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
  deadline_ms: number;
  hits: number;
  error_class: string | null;
  error: string | null;
}

interface Receipt extends Run {
  repo: string;
  reason: string;
  confidence: number | null;
  verdict: string | null;
  relation: string | null;
  subjects: string[];
  error: string | null;
  refresh_ms: number;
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
}
interface Outcome {
  score: number;
  note: string;
  error: string | null;
  receipt: string | null;
}

interface Bakeoff {
  id: string;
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
  questions: { question: string; class: string; results: Outcome[] }[];
}
