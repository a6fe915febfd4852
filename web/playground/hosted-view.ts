// Keeps a view of the table drawn in one of the playground's panes, for as long as that is in sight.
import type { Scene, ViewRow } from "../views/common/view.js";
import { ViewSlot } from "../views/common/view-slot.js";
import type { Context } from "./context.js";
import { viewInLog } from "./log-views.js";
import { byId, work } from "./page.js";
import { isInSight, type Pane } from "./panes.js";

interface Hosting {
  pane: Pane;
  /** It is followed, as a job is. */
  view(): ViewRow;
  /** Where the view's own controls go. */
  toolRoom?: HTMLElement;
  onWait?(isWaiting: boolean): void;
}

export function hostView(context: Context, { pane, view, toolRoom, onWait }: Hosting): ViewSlot {
  const { controller, presenter, remarks } = context;
  const slot = new ViewSlot(context, toolRoom);
  byId(pane).append(slot.element);
  work.follow(async (signal) => {
    const traced = isInSight(pane) ? controller.shown.value : undefined;
    onWait?.(false);
    if (!traced) {
      return;
    }
    if (traced.trace.steps.length === 0 && pane !== "remarks") {
      // The reason is among the problems, under the editor.
      const isEmpty = traced.trace.status === "ok";
      slot.say(isEmpty ? "There is no function yet." : "There is nothing to show until the text compiles.");
      return;
    }
    // A view is drawn again only for those of these that it reads.
    const scene: Scene = {
      traced,
      signal,
      presenter: presenter.value,
      subject: controller.subject.value,
      get row() {
        return controller.row.value ?? traced.rows[0];
      },
      get remarks() {
        return remarks.value;
      },
    };
    onWait?.(true);
    await slot
      .show(traced.isLogged ? viewInLog(view()) : view(), scene)
      .finally(() => signal.aborted || onWait?.(false));
    const lit = signal.aborted ? undefined : context.selectedKin();
    if (lit) {
      slot.revealLit(lit);
    }
  });
  return slot;
}
