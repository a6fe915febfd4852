// The pane of rules under the editor, and the row of the pipeline pane that opens it and says what it holds.
import { computed, effect, signal } from "@preact/signals-core";
import type { RuleList } from "passlens";
import { disabledRulesOf, passesOf, withRule } from "../state/settings.js";
import { ChoiceBar } from "../views/common/choice-bar.js";
import { button, element, signButton } from "../views/common/dom.js";
import { OwnRulesView } from "../views/rules/own-rules-view.js";
import { RuleListView } from "../views/rules/rule-list-view.js";
import type { Context } from "./context.js";
import { byId, work } from "./page.js";
import { isInSight, showPane } from "./panes.js";

type Tab = "own" | "built-in";

const noRules: RuleList = { status: "ok", diagnostics: [], rules: [] };

export class RulesPane {
  readonly #context: Context;
  readonly #isOpen = signal(false);
  readonly #tab = signal<Tab>("own");
  readonly #verdicts = signal(noRules);
  readonly #own: OwnRulesView;
  readonly #opener = button("Rules", () => this.#toggle(), { className: "link" });
  /** It is made when it is first shown, since it has hundreds of rows. */
  #list?: RuleListView;

  constructor(context: Context) {
    this.#context = context;
    const { state, controller } = context;
    this.#own = new OwnRulesView((rules) => context.change({ rules }));
    const tabs = new ChoiceBar<Tab>(
      "Kind of rules",
      [
        ["own", "Your own"],
        ["built-in", "Built in"],
      ],
      (tab) => this.#show(tab),
    );
    byId("rules-title").after(tabs.element);
    byId("rules-bar").append(signButton("×", "Close the rules", () => this.#close()));
    byId("rules").append(this.#own.element);
    const summary = element("span", { className: "quiet spacer" });
    this.#opener.setAttribute("aria-controls", "rules");
    byId("rules-row").append(this.#opener, summary);

    work.follow(async (aborted) => {
      const { rules } = state;
      this.#own.showText(rules);
      this.#verdicts.value = rules ? await controller.stepSource.checkRules(rules, aborted) : noRules;
    });
    const isApplied = computed(() =>
      passesOf(state.settings, context.catalog).some(({ name, isOn }) => isOn && name === "instcombine"),
    );
    effect(() => this.#own.showVerdicts(this.#verdicts.value, isApplied.value));
    effect(() => {
      summary.textContent = summary.title = this.#summary();
      summary.classList.toggle("wrong", this.#verdicts.value.status !== "ok");
    });
    effect(() => {
      tabs.press(this.#tab.value);
      this.#draw();
    });
    // Rules change the result, so those that come with a document must be in sight.
    computed(() => state.rules !== "").subscribe((hasRules) => hasRules && this.#open("own"));
  }

  #summary(): string {
    const { status, rules } = this.#verdicts.value;
    const disabled = disabledRulesOf(this.#context.state.settings, this.#context.catalog);
    const own = status !== "ok" ? "yours have an error" : rules.length > 0 ? `${rules.length} of your own` : "";
    const off = disabled.length > 0 ? `${disabled.length > 1 ? disabled.length : disabled[0]} off` : "";
    return [own, off].filter(Boolean).join(", ") || "as built in";
  }

  #draw(): void {
    const { catalog, state } = this.#context;
    const [isOpen, showsList] = [this.#isOpen.value, this.#tab.value === "built-in"];
    byId("rules").hidden = !isOpen;
    this.#opener.ariaExpanded = String(isOpen);
    this.#own.element.hidden = showsList;
    if (showsList && !this.#list) {
      this.#list = new RuleListView(catalog.rules, (name, isOn) =>
        this.#context.change({ settings: withRule(state.settings, name, isOn) }),
      );
      byId("rules").append(this.#list.element);
    }
    if (this.#list) {
      this.#list.element.hidden = !showsList;
      this.#list.showDisabled(disabledRulesOf(state.settings, catalog));
    }
  }

  #open(tab: Tab): void {
    this.#tab.value = tab;
    this.#isOpen.value = true;
  }

  #show(tab: Tab): void {
    this.#open(tab);
    (tab === "own" ? this.#own : this.#list)?.focus();
  }

  #close(): void {
    this.#isOpen.value = false;
    this.#opener.focus();
  }

  /** While their pane is out of sight, the button leads to them. */
  #toggle(): void {
    if (this.#isOpen.value && isInSight("source")) {
      this.#close();
      return;
    }
    const { rules, settings } = this.#context.state;
    showPane("source");
    this.#show(settings.disabledRules && !rules ? "built-in" : "own");
  }
}
