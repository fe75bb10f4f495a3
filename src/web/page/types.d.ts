// What the server sends, and what the bundles define.

declare const Chart: typeof import("chart.js").Chart;
declare const dagre: typeof import("@dagrejs/dagre");
declare const hljs: import("highlight.js").HLJSApi;

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined>;
type Params = Record<string, string | number | null | undefined>;
type View = (params: URLSearchParams) => { title: string; content: Child };
type Provenance = "EXTRACTED" | "INFERRED" | "AMBIGUOUS";
type Verdict = "found" | "none" | "unsure" | "failed";
type Site = { path: string; line: number };

interface About {
  root: string;
  repos: string[];
  progress: [number, number] | null;
}

interface Standing {
  is_exact: boolean;
  is_test: boolean;
  starts_flow: boolean;
}

interface Hit extends Standing {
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
  work?: { id: string; title: string; kind: string; status: string; file?: string }[];
  other_locales?: number;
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

/** The parts of an answer's `report` that the page shows. */
interface AnswerReport {
  deeper?: number;
  flows?: (Site & { name: string; step: Site & { name: string; uses: string } })[];
  unresolved?: { count: number; sites: Site[] };
  loose_ends?: { count: number; sites: Site[] };
  routes?: (Site & { method: string; route: string; handler: string | null })[];
  commands?: (Site & { name: string })[];
  entry_points?: Site[];
}

interface Answer {
  question: string;
  class: string;
  verdict: Verdict;
  summary: string;
  hits: Hit[];
  omitted: number;
  paths: { hops: Hop[] }[];
  changed?: (Site & { qualified: string | null; change?: string })[];
  tests?: (Site & { qualified: string | null })[];
  report?: AnswerReport;
  warnings?: string[];
  edition: string | null;
  cited_files: string[];
  /** The text of each loose end. */
  loose_lines: string[];
  receipt: {
    id: string;
    reason: string;
    relation: string;
    experts: { id: string; status: string; latency_ms: number; hits: number }[];
  };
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
