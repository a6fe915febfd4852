// A bar for each program in each of some goals, as an SVG file with its own background, so that it reads on any page.
import { ratio } from "./measure.mjs";

const [labelWidth, panelWidth, barWidth, rowHeight, top] = [190, 290, 220, 20, 52];

function drawPanel({ heading, results, peer }, left, names) {
  const scale = barWidth / Math.max(...results.map(({ value }) => value));
  const bars = results.map(({ name, isHeldOut, value }) => {
    const y = top + names.indexOf(name) * rowHeight;
    const width = Math.round(value * scale);
    return `<rect x="${left}" y="${y}" width="${width}" height="14" fill="${isHeldOut ? "#b45309" : "#2563eb"}"/>
<text x="${left + barWidth + 50}" y="${y + 12}" text-anchor="end">${ratio(value)}</text>`;
  });
  const x = Math.round(left + scale);
  return `<text x="${left}" y="20" font-weight="bold">${heading}</text>
${bars.join("\n")}
<path d="M${x} ${top - 6}v${names.length * rowHeight + 6}" stroke="#111" stroke-dasharray="3 2"/>
<text x="${x}" y="${top - 10}" text-anchor="middle">${peer}</text>`;
}

/** Each panel is { heading, results, peer }, where `peer` labels the line at 1. */
export function drawChart(panels) {
  const programs = panels[0].results;
  const names = programs.map(({ name }) => name);
  const labels = programs.map(({ name, isHeldOut }, row) => {
    const y = top + row * rowHeight + 12;
    return `<text x="${labelWidth - 10}" y="${y}" text-anchor="end">${name}${isHeldOut ? " (held out)" : ""}</text>`;
  });
  const [width, height] = [labelWidth + panels.length * panelWidth, top + names.length * rowHeight + 10];
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="sans-serif" font-size="12" fill="#111">
<title>${panels.map(({ heading }) => heading).join("; ")}</title>
<rect width="${width}" height="${height}" fill="#fff"/>
${labels.join("\n")}
${panels.map((panel, index) => drawPanel(panel, labelWidth + index * panelWidth, names)).join("\n")}
</svg>
`;
}
