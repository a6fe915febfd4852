// The dialog of the user's drafts and the examples, by topic.
import { languageNames } from "../../wasm/api/languages.js";
import type { DraftSummary } from "../documents/draft.js";
import type { TabDocument } from "../documents/tab-document.js";
import { type Example, examples } from "../examples/index.js";
import { button, countOf, element } from "../views/common/dom.js";
import { demangler } from "./demangle.js";
import { byId } from "./page.js";

const ownTopic = "Your work";
const time = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

interface Card {
  /** Of an example or a draft. */
  id: string;
  topic: string;
  title: string;
  tag: string;
  words: string;
}

function cardOfExample({ id, group, title, language, note }: Example): Card {
  return { id, topic: group, title, tag: language === "ir" ? "IR" : languageNames[language], words: note };
}

function cardOfDraft(draft: DraftSummary, isUnsaved: boolean): Card {
  const tag = isUnsaved ? "not saved" : time.format(Math.min(draft.savedAt, Date.now()));
  const words = [demangler.peek()(draft.function), countOf(draft.length, "character")].filter(Boolean).join(", ");
  return { id: draft.id, topic: ownTopic, title: draft.fileName, tag, words };
}

export class Gallery {
  readonly #dialog = byId<HTMLDialogElement>("gallery");
  readonly #search = byId<HTMLInputElement>("gallery-search");
  readonly #tab: TabDocument;
  readonly #onChoose: (id: string) => void;
  #drawn = "";

  constructor(tab: TabDocument, onChoose: (id: string) => void) {
    this.#tab = tab;
    this.#onChoose = onChoose;
    this.#search.oninput = () => this.draw();
    this.#search.onkeydown = (event) => {
      if (event.key === "Enter") {
        event.preventDefault();
        byId("cards").querySelector("button")?.click();
      }
    };
  }

  open(): void {
    this.#search.value = "";
    this.#dialog.showModal();
    this.draw();
  }

  /** It does nothing while the dialog is closed, or if nothing has changed, which would take the focus from a card. */
  draw(): void {
    if (!this.#dialog.open) {
      return;
    }
    const { drafts, unsaved, draft, state } = this.#tab;
    const isUnsaved = ({ id }: DraftSummary) => unsaved.some((other) => other.id === id);
    const wanted = this.#search.value.toLowerCase().split(/\s+/);
    const cards = [
      ...drafts.map((summary) => cardOfDraft(summary, isUnsaved(summary))),
      ...examples.map(cardOfExample),
    ].filter(({ topic, title, tag, words }) =>
      wanted.every((word) => `${topic} ${title} ${tag} ${words}`.toLowerCase().includes(word)),
    );
    const openId = draft?.id ?? state.example;
    const shape = JSON.stringify([cards, openId]);
    if (shape === this.#drawn) {
      return;
    }
    this.#drawn = shape;
    const topics = [...new Set(cards.map(({ topic }) => topic))];
    const sections = topics.map((topic) => {
      const own = cards.filter((card) => card.topic === topic).map((card) => this.#draw(card, card.id === openId));
      return element("section", { ariaLabel: topic }, element("h3", {}, topic), element("ul", {}, ...own));
    });
    byId("cards").replaceChildren(
      ...(cards.length > 0 ? sections : [element("p", { className: "notice" }, "Nothing matches.")]),
    );
    byId("topics").replaceChildren(
      ...topics.map((topic, index) => button(topic, () => sections[index].scrollIntoView(), { className: "plain" })),
    );
  }

  #draw({ id, title, tag, words }: Card, isOpen: boolean): HTMLElement {
    const choose = () => {
      this.#dialog.close();
      this.#onChoose(id);
    };
    const card = button("", choose, { className: "card", value: id, ariaCurrent: isOpen ? "true" : null });
    card.append(element("b", {}, title), element("small", {}, tag), element("span", {}, words));
    return element("li", {}, card);
  }
}
