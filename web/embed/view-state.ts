// What an embed's views are told: what its attributes say, and over that, what the reader has changed in a view.
import type { Catalog } from "../state/settings.js";
import type { Settings } from "../state/state.js";
import type { ViewState } from "../views/common/view.js";
import { type Options, planFor } from "./options.js";

export class ReadersChanges {
  #fields: Partial<ViewState> = {};
  #settings: Partial<Settings> = {};

  /** Of the settings only what differs from `now` is kept, so that the toggles go on working. */
  add({ settings, ...fields }: Partial<ViewState>, now: ViewState): void {
    const keys = Object.keys({ ...(settings && now.settings), ...settings }) as (keyof Settings)[];
    const differing = keys.filter((key) => settings?.[key] !== now.settings[key]);
    Object.assign(this.#settings, Object.fromEntries(differing.map((key) => [key, settings?.[key]])));
    Object.assign(this.#fields, fields);
  }

  clear(): void {
    this.#fields = {};
    this.#settings = {};
  }

  /** Compare starts with the example pinned as it is with every toggle on. */
  stateFor(options: Options, catalog: Catalog) {
    const plan = planFor(options, catalog);
    const { settings: whole } = planFor({ ...options, off: [] }, catalog);
    const isOn = options.views.some(({ runs }) => runs);
    return {
      ...plan,
      showsDirectives: false,
      choices: options.choices,
      pinned: { ...whole, rules: plan.rules || undefined } as ViewState["pinned"],
      run: { ...options.launch, isOn, fromMain: false, input: "" } as ViewState["run"],
      ...this.#fields,
      settings: { ...plan.settings, ...this.#settings },
    };
  }
}
