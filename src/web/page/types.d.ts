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
