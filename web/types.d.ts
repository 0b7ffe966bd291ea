// What the page and the server say to each other. The server's side is in src/workbench.

interface View {
  source: string;
  name: string;
  set: Record<string, string>;
  sweep: Record<string, string[]>;
  measure: string;
  output: string;
  kind: string;
  engine: string;
  trials: string;
  theme: string;
  width: string;
  house: string;
  base: string;
}

interface Catalog {
  folder: string;
  groups: { name: string; items: { source: string; title: string | null }[] }[];
}

interface Problem {
  warning: boolean;
  message: string;
  hints: string[];
  mark?: { line: number; start: number; end: number } | null;
  place?: string | null;
}

type ValueKind = "number" | "truth" | "label";

interface Param {
  name: string;
  description: string | null;
  kind: ValueKind;
  default: string;
  house_default: string | null;
  limits: [number, number] | null;
  choices: string[] | null;
  ruled: string | null;
}

interface Choice {
  value: string;
  label: string;
  kind: ValueKind;
}

interface Controls {
  title: string;
  params: Param[];
  outputs: Choice[];
  measures: Choice[];
  functions: { signature: string; comment: string | null; text: string }[];
  sources: string[];
  cases: boolean;
  house: boolean;
  sound: boolean;
  problems: Problem[];
}

interface Listing {
  title: string;
  note: string;
  over: string | null;
  header: string[];
  labels: number;
  figures: boolean[];
  rows: string[][];
  flagged: number[];
  panel?: string | null;
  details?: string[][][];
}

interface Figure {
  group: number;
  headings: string[];
  page: number;
  svg: string;
  width: number;
  height: number;
  spots: { area: [number, number, number, number]; label: string; detail: string[] }[];
  tables: Listing[];
}

interface Answers {
  catalog: Catalog;
  open: View;
  controls: Controls;
  results: {
    method: string;
    headline: { label: string; figure: string }[];
    findings: string[];
    figures: Figure[];
    problems: Problem[];
  };
  download: { name: string; base64: string };
  goal: Listing;
  roll: {
    cell: string;
    lines: { depth: number; event: string; text: string }[];
    omitted: number;
    problems: Problem[];
  };
  save: { written?: string[]; exists?: string[] };
  progress: { done: number | null };
}

/** An answer, or the mistakes that stood in its way. With neither, a newer question took its place. */
type Reply<T> = { answer: T; problems?: undefined } | { answer?: undefined; problems?: Problem[] };
