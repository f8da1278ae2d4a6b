import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter } from "@codemirror/lint";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const theme = EditorView.theme(
  {
    "&": { height: "100%" },
    "&.cm-focused": { outline: "1px solid var(--accent)", outlineOffset: "-1px" },
    ".cm-scroller": { font: "12.5px / 1.6 var(--mono)", fontVariantLigatures: "none", scrollbarWidth: "thin" },
    ".cm-content": { padding: "10px 0" },
    ".cm-gutters": { border: "0", background: "none", color: "var(--faint)", paddingLeft: "8px" },
    ".cm-activeLineGutter": { background: "none", color: "var(--text)" },
    ".cm-placeholder": { color: "var(--faint)" },
    ".cm-lint-marker-error": {
      content: "normal",
      width: "7px",
      height: "7px",
      margin: "6px 2px",
      borderRadius: "50%",
      background: "var(--bad)",
    },
    ".cm-lintRange-error": { backgroundColor: "color-mix(in srgb, var(--bad) 16%, transparent)" },
  },
  { dark: true },
);

const colors = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--faint)" },
  { tag: tags.punctuation, color: "var(--muted)" },
]);

export const SPEC_EDITING = [
  theme,
  yaml(),
  syntaxHighlighting(colors),
  lineNumbers(),
  highlightActiveLineGutter(),
  lintGutter(),
  history(),
  // The page has its own use for Mod-Enter.
  keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
  placeholder("Paste a shot spec, in YAML or JSON, or drop one here with its files."),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Spec" }),
  // The page takes dropped files. The editor would paste their bytes.
  EditorView.domEventHandlers({ drop: ({ dataTransfer }) => dataTransfer?.types.includes("Files") }),
];
