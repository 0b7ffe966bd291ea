// A box of rule text: CodeMirror, taught the language's words.

import {
  acceptCompletion,
  autocompletion,
  bracketMatching,
  classHighlighter,
  completionStatus,
  defaultKeymap,
  EditorState,
  EditorView,
  history,
  historyKeymap,
  isolateHistory,
  keymap,
  lineNumbers,
  lintGutter,
  moveCompletionSelection,
  placeholder,
  StreamLanguage,
  selectedCompletion,
  setDiagnostics,
  syntaxHighlighting,
} from "./vendor/codemirror.js";

/** @typedef {import("@codemirror/autocomplete").Completion} Completion */

const KEYWORDS = [
  "and base break else extends fn for if in let match not or output override param return title while",
  "choose choose_some oppose oppose_some maximize minimize",
].flatMap((words) => words.split(" "));

const language = StreamLanguage.define({
  token(stream) {
    if (stream.match(/#.*/)) return "comment";
    if (stream.match(/"[^"]*"?/)) return "string";
    if (stream.match(/(\d*d\d\w*|\d[\d_]*|true|false)\b/)) return "number";
    if (stream.match(/\w+/)) return KEYWORDS.includes(stream.current()) ? "keyword" : null;
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

/** @param {string} label */
const reading = (label) => [
  lineNumbers(),
  language,
  syntaxHighlighting(classHighlighter),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
];

/**
 * A text to be read, not changed.
 * @param {string} label
 * @param {string} doc
 */
export const readOnly = (label, doc) =>
  new EditorView({ doc, extensions: [reading(label), EditorState.readOnly.of(true)] }).dom;

/**
 * The names that the rule had when it was last sound, and any that the text has gained since.
 * @param {() => Completion[]} names
 * @returns {import("@codemirror/autocomplete").CompletionSource}
 */
const completing = (names) => (context) => {
  const word = context.matchBefore(/\w*/);
  const before = context.matchBefore(/.*/)?.text.replace(/"[^"]*"/g, "") ?? "";
  if (!word || /["#]/.test(before) || /^(\d|d\d)/.test(word.text)) return null;
  if (word.text.length < 2 && !context.explicit) return null;
  const declared = [...context.state.doc.toString().matchAll(/\b(?:let|param|fn|for) +(\w+)/g)];
  /** @type {Completion[]} */
  const all = [...declared.map(([, label]) => label), ...KEYWORDS].map((label) => ({ label }));
  const options = [...new Map([...all, ...names()].map((option) => [option.label, option])).values()];
  return { from: word.from, options: options.filter(({ label }) => label !== word.text) };
};

/**
 * Tab takes the first name on offer. Enter takes one only if it was picked, or it would spoil a line's last word.
 * @param {EditorView} view
 */
function acceptFirst(view) {
  if (completionStatus(view.state) !== "active") return false;
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export class Editor {
  #view;
  #extensions;

  /**
   * @param {HTMLElement} parent
   * @param {{ label: string, empty: string, names: () => Completion[], edited: (text: string) => void }} options
   */
  constructor(parent, { label, empty, names, edited }) {
    this.#extensions = [
      reading(label),
      history(),
      bracketMatching(),
      lintGutter(),
      placeholder(empty),
      autocompletion({
        override: [completing(names)],
        selectOnOpen: false,
        icons: false,
        interactionDelay: 0,
      }),
      keymap.of([{ key: "Tab", run: acceptFirst }, ...defaultKeymap, ...historyKeymap]),
      EditorView.updateListener.of(({ docChanged }) => docChanged && edited(this.text)),
    ];
    this.#view = new EditorView({ parent, extensions: this.#extensions });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /**
   * Another text altogether, which is no edit and which Undo cannot go back from.
   * @param {string} doc
   */
  load(doc) {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  /**
   * An edit that Undo takes back in one step. By default it replaces the whole text.
   * @param {string} insert
   */
  edit(insert, from = 0, to = this.#view.state.doc.length) {
    const changes = this.#view.state.changes({ from, to, insert });
    const selection = { anchor: changes.mapPos(to, 1) };
    this.#view.dispatch({ changes, selection, scrollIntoView: true, annotations: isolateHistory.of("full") });
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  select(start, end) {
    const [anchor, head] = [start, end].map((at) => Math.min(at, this.#view.state.doc.length));
    this.#view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    this.#view.focus();
  }

  goToEnd() {
    this.select(Infinity, Infinity);
  }

  /** @param {Problem[]} problems */
  mark(problems) {
    const { state, contentDOM } = this.#view;
    const diagnostics = problems.flatMap(({ mark, warning, message }) => {
      if (!mark) return [];
      const [from, to] = [mark.start, mark.end].map((at) => Math.min(at, state.doc.length));
      const severity = /** @type {"warning" | "error"} */ (warning ? "warning" : "error");
      return [{ from, to, severity, message: message.replaceAll("`", "") }];
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
    contentDOM.ariaInvalid = String(problems.some(({ warning }) => !warning));
  }
}
