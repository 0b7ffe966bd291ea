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
  /** The rule's own text, where it can be edited. */
  text: string;
  measures: string[];
  sheet: SheetView;
  /** Every key but the theme and the width. */
  style: Keys;
  tables: TableView[];
  /** The values that each parameter was last swept over. Only the page reads these. */
  ranges?: Record<string, string[]>;
}

type More = "text" | "measures" | "sheet" | "style" | "tables";

/** A table of a scenario's. */
type Keys = Record<string, string[]>;

interface TableView {
  keys: Keys;
  labels: Keys;
}

interface SheetView {
  file: string;
  tab: string;
  names: string[];
  condition: string;
  columns: Record<string, string>;
}

interface Column {
  header: string;
  entries: string[];
  name: string | null;
  plain: string;
  names_cases: boolean;
}

interface Question {
  view: View;
  files?: Stamps;
  [more: string]: unknown;
}

type Part = "text" | "house";

interface TextState {
  /** As it was last saved. */
  saved: string | null;
  /** The last that had no mistake, which the figures keep to while the editor's has one. */
  sound: string;
  /** What it is kept under while it is unsaved. */
  id: string;
}

/** For each file's name, a hash of its text. */
type Stamps = Record<string, string>;

/** What the browser keeps for a rule or scenario. Version 0.1.0 kept only the first two. */
interface KeptView {
  view: View;
  opened: View;
  seen: Stamps;
  texts: Record<Part, TextState>;
}

interface KeptText {
  folder: string;
  source: string;
  part?: Part;
  text: string;
}

interface Conflict {
  name: string;
  on_disk: string;
  yours: string;
}

interface Listed {
  source: string;
  title: string | null;
}

interface Catalog {
  folder: string;
  groups: { name: string; items: Listed[] }[];
  examples: Listed[];
  sheets: string[];
  fonts: string[];
  styles: string[];
}

interface Problem {
  warning: boolean;
  note?: boolean;
  editor?: Part | null;
  message: string;
  hints: string[];
  mark?: { line: number; start: number; end: number } | null;
  place?: string | null;
}

type ValueKind = "number" | "truth" | "label" | "dice";

interface Param {
  name: string;
  description: string | null;
  kind: ValueKind;
  default: string;
  house_default: string | null;
  limits: [number, number] | null;
  slider: [number, number] | null;
  choices: string[] | null;
  ruled: string | null;
}

interface Choice {
  value: string;
  label: string;
  kind: ValueKind;
  output: string | null;
  /** The two halves of a measure that the view lists. */
  formula?: string;
  name?: string | null;
}

/** Where the rule's own text has a mistake, there are only `sound`, `files` and `problems`. */
interface Controls {
  title: string;
  params: Param[];
  outputs: Choice[];
  measures: Choice[];
  faulty: Record<string, Problem[]>;
  builtins: string[];
  variables: string[];
  functions: { name: string; signature: string; comment: string | null; text: string }[];
  sources: string[];
  source_names: string[];
  cases: boolean;
  variants: boolean;
  compared: boolean;
  extendable: boolean;
  sheet: { tabs: string[]; tab: string | null; columns: Column[] } | null;
  house: boolean;
  sound: boolean;
  files: Stamps;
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

/** The values of an axis, for an answer that is about one of them. */
interface Menu {
  axis: string;
  values: string[];
  value: string;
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
  open: Omit<View, More> & {
    more: Pick<View, Exclude<More, "text">> & { text: string | null };
    rule_file: string | null;
    files: Stamps;
  };
  suggest: { measure: string | null; output: string | null };
  add: { name: string; kind: "rule" | "sheet" | "font" };
  unchanged: true;
  controls: Controls;
  results: {
    method: string;
    assumed: string | null;
    menus: Menu[];
    headline: { label: string; figure: string }[];
    findings: string[];
    figures: Figure[];
    drawn: boolean;
    listing: Listing | null;
    problems: Problem[];
  };
  download: { name: string; base64: string };
  goal: Listing;
  table: { headings: string[]; page: number; listing: Listing; problems: Problem[] };
  roll: {
    cell: string;
    menus: Menu[];
    lines: { depth: number; event: string; text: string }[];
    omitted: number;
    problems: Problem[];
  };
  strategy: { menus: Menu[]; lead?: string; listings: Listing[]; problems: Problem[] };
  save: {
    written?: string[];
    files: Stamps;
    conflicts: Conflict[];
    lost_charts: string[];
    problems: Problem[];
  };
  share: { files: Record<string, string | { base64: string }>; open: string; fonts: boolean };
  progress: { done: number | null };
}

/** An answer, or the mistakes that stood in its way. With neither, a newer question took its place. */
type Reply<T> =
  | { answer: T; problems?: undefined; outdated?: undefined }
  | { answer?: undefined; problems?: Problem[]; outdated?: "folder" | "files" | "server" };

/** The static page's files, and a hash of them, as its build tells the service worker. */
declare const EDITION: { id: string; names: string[] };
