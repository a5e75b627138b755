// CodeMirror, in place of a form's hidden text box. It is loaded when its page is first opened.

import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { Transaction } from "@codemirror/state";
import * as view from "@codemirror/view";
import { difference } from "../dom.js";

export class Editor {
  #view;

  /**
   * @param {HTMLElement} parent
   * @param {string} text
   * @param {{typed: (text: string) => void, run: () => void, leave: () => void}} listeners
   */
  constructor(parent, text, { typed, run, leave }) {
    const ownKeys = Object.entries({ "Mod-Enter": run, Escape: leave }).map(([key, act]) => ({
      key,
      run() {
        act();
        return true;
      },
    }));
    const extensions = [
      view.lineNumbers(),
      view.highlightActiveLine(),
      view.highlightSpecialChars(),
      view.EditorView.lineWrapping,
      python(),
      language.indentUnit.of("    "),
      language.indentOnInput(),
      language.bracketMatching(),
      language.syntaxHighlighting(language.defaultHighlightStyle),
      view.keymap.of([...ownKeys, indentWithTab, ...defaultKeymap]),
      view.EditorView.contentAttributes.of({
        "aria-label": "The script. Tab indents. To leave it, press Esc.",
      }),
      view.EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && !transactions[0].annotation(Transaction.remote)) typed(this.text);
      }),
    ];
    this.#view = new view.EditorView({ parent, doc: text, extensions });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  set text(text) {
    if (text === this.text) return;
    const changes = difference(this.text, text.replace(/\r\n?/g, "\n"));
    const selection = { anchor: changes.from + changes.insert.length };
    this.#view.dispatch({ changes, selection, annotations: Transaction.remote.of(true) });
  }

  /** @param {number} number of a line, from 1 */
  goTo(number) {
    const { doc } = this.#view.state;
    if (number < 1 || number > doc.lines) return;
    this.#view.dispatch({ selection: { anchor: doc.line(number).to }, scrollIntoView: true });
  }
}
