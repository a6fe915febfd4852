// The table that ends a run: each headline figure beside what it must reach and what it aims for.
import { ratio, summarize } from "./measure.mjs";

export const goals = [];

/**
 * Adds a row. `results` is a list of { name, isHeldOut, value }. The mean and the held-out mean must reach `limit`,
 * and the worst `worstLimit` if there is one. A row without a limit is only reported. `release` has the last
 * release's results from the same run.
 */
export function recordGoal(figure, results, { limit, aim, worstLimit, release, moreIsBetter = false, format = ratio }) {
  const { mean, heldOut, worst } = summarize(results, { moreIsBetter });
  const reaches = (value, bound) => bound === undefined || (moreIsBetter ? value >= bound : value <= bound);
  const show = (value) => (value === undefined ? "" : format(value));
  const earlier = release && summarize(release);
  const holds = reaches(mean, limit) && reaches(heldOut ?? mean, limit) && reaches(worst.value, worstLimit);
  goals.push({
    results,
    row: {
      figure,
      mean: show(mean),
      "held out": show(heldOut),
      worst: results.length > 1 ? `${show(worst.value)} (${worst.name})` : "",
      release: show(earlier?.heldOut ?? earlier?.mean),
      "must reach": worstLimit === undefined ? show(limit) : `${show(limit)}, none above ${show(worstLimit)}`,
      aim: show(aim),
      holds: limit === undefined ? "" : holds ? "yes" : "NO",
    },
  });
}
