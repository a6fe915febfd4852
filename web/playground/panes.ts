// Which panes are in sight. Any can be put away or fill the window, and a narrow window shows one at a time.
import { batch, computed, effect, signal } from "@preact/signals-core";
import { ChoiceBar } from "../views/common/choice-bar.js";
import { button, element, signButton } from "../views/common/dom.js";
import { byId } from "./page.js";

/** By their ids. Links name those that are put away, so the ids are for keeps. */
export const paneTitles = {
  source: "Source",
  pipeline: "Pipeline",
  inspector: "View",
  remarks: "Remarks",
  output: "Assembly",
};
export type Pane = keyof typeof paneTitles;
export const panes = Object.keys(paneTitles) as Pane[];

/** As in phone.css. */
const narrowness = matchMedia("(max-width: 860px)");
export const isNarrow = signal(narrowness.matches);
narrowness.addEventListener("change", () => Object.assign(isNarrow, { value: narrowness.matches }));

/** What the document says. */
export const putAway = signal<readonly string[]>([]);
/** Put away for the time being, whatever the document says. */
export const setAside = signal<readonly Pane[]>([]);
export const filling = signal<Pane | undefined>(undefined);
const onPhone = signal<Pane>("inspector");

/** Those that would be in sight if none filled the window. A link cannot put all of them away. */
const openPanes = computed(() => {
  const open = panes.filter((pane) => !putAway.value.includes(pane) && !setAside.value.includes(pane));
  return open.length > 0 ? open : panes;
});

export const visiblePanes = computed(() =>
  isNarrow.value ? [onPhone.value] : filling.value ? [filling.value] : openPanes.value,
);

const visibility = new Map(panes.map((pane) => [pane, computed(() => visiblePanes.value.includes(pane))]));

/** A job that reads this draws nothing for a pane that is out of sight, and runs again when that comes back. */
export function isInSight(pane: Pane): boolean {
  return visibility.get(pane)?.value ?? false;
}

let onPutAway = (_: string[]) => {};

export function arrangePanes(hidden: readonly string[]): void {
  batch(() => {
    filling.value = undefined;
    putAway.value = hidden;
    onPutAway([...hidden]);
  });
}

export function showPane(pane: Pane): void {
  batch(() => {
    onPhone.value = pane;
    if (!isInSight(pane)) {
      setAside.value = setAside.value.filter((other) => other !== pane);
      arrangePanes(putAway.value.filter((other) => other !== pane));
    }
  });
}

const icons = {
  fill: "M9.5 2.5h4v4M6.5 13.5h-4v-4M13.5 2.5 9.3 6.7M2.5 13.5l4.2-4.2",
  restore: "M13.5 6.7H9.3V2.5M2.5 9.3h4.2v4.2M13.5 2.5 9.3 6.7M2.5 13.5l4.2-4.2",
  away: "M3.5 8h9",
};

function setIcon(target: HTMLElement, name: keyof typeof icons): void {
  target.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${icons[name]}"/></svg>`;
}

/** Gives the pane its two buttons, and the dock the one that brings it back. */
function setUpPane(pane: Pane): void {
  const title = paneTitles[pane];
  const fill = signButton("", `Fill the window with ${title}`, () => {
    filling.value = filling.value ? undefined : pane;
  });
  const away = signButton("", `Put ${title} away`, () => {
    arrangePanes([...putAway.value, pane]);
    back.focus();
  });
  const bringBack = () => {
    showPane(pane);
    away.focus();
  };
  const back = button(title, bringBack, { className: "plain", ariaLabel: `Show ${title}` });
  setIcon(away, "away");
  byId(pane)
    .querySelector(".bar")
    ?.append(element("span", { className: "pane-buttons" }, fill, away));
  byId("dock").append(back);
  effect(() => {
    const fills = filling.value === pane;
    byId(pane).hidden = !isInSight(pane);
    back.hidden = openPanes.value.includes(pane);
    away.disabled = openPanes.value.length === 1;
    fill.ariaPressed = String(fills);
    setIcon(fill, fills ? "restore" : "fill");
  });
}

const phoneBar = new ChoiceBar(
  "Pane",
  panes.map((pane) => [pane, paneTitles[pane]] as const),
  showPane,
);

export function nameOutputPane(label: string): void {
  byId("output-title").textContent = label;
  phoneBar.relabel("output", label);
}

export function nameSourcePane(label: string): void {
  phoneBar.relabel("source", label);
}

/** `onChange` hears which panes the user has put away. */
export function setUpPanes(onChange: (hidden: string[]) => void): void {
  onPutAway = onChange;
  panes.forEach(setUpPane);
  byId("pane-choice").append(phoneBar.element);
  effect(() => {
    phoneBar.press(onPhone.value);
    byId("dock").hidden = isNarrow.value || filling.value !== undefined || openPanes.value.length === panes.length;
  });
}
