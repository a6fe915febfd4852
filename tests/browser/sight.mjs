// What is in sight, as a reader sees it.
import axe from "axe-core";

export const visiblePanes = (page) => page.locator(".pane:visible").evaluateAll((panes) => panes.map(({ id }) => id));

/** Runs in a page: the texts of those of these elements that any box around them, or the window, cuts off. */
function findCutOff(parts) {
  const outside = (part) => part.assignedSlot ?? part.parentElement ?? part.getRootNode().host;
  const isCutOff = (part) => {
    const own = part.getBoundingClientRect();
    const boxes = [{ left: 0, right: innerWidth, top: Number.NEGATIVE_INFINITY, bottom: Number.POSITIVE_INFINITY }];
    for (let outer = outside(part); outer; outer = outside(outer)) {
      if (getComputedStyle(outer).overflow !== "visible") {
        boxes.push(outer.getBoundingClientRect());
      }
    }
    return (
      own.width === 0 ||
      boxes.some(
        ({ left, right, top, bottom }) =>
          own.left < left - 1 || own.right > right + 1 || own.top < top - 1 || own.bottom > bottom + 1,
      )
    );
  };
  if (parts.some(({ isConnected }) => !isConnected)) {
    return undefined;
  }
  return parts.length === 0 ? ["there is nothing"] : parts.filter(isCutOff).map(({ textContent }) => textContent);
}

/** The page may draw an element anew between its being found and measured, as Monaco does with a line's number. */
export async function cutOff(locator) {
  return (await locator.evaluateAll(findCutOff)) ?? cutOff(locator);
}

/** In pixels on the screen, whatever zooms or scales it. */
export function typeSize(locator) {
  return locator.first().evaluate((text) => {
    const scale =
      text instanceof SVGElement ? text.getBoundingClientRect().width / text.getBBox().width : text.currentCSSZoom;
    return Number.parseFloat(getComputedStyle(text).fontSize) * scale;
  });
}

export async function violations(page, options = {}) {
  await page.evaluate(`window.axe || (() => {${axe.source}})()`);
  const result = await page.evaluate((given) => window.axe.run({ resultTypes: ["violations"], ...given }), options);
  return result.violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
}
