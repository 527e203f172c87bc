// The two plots of a result.

import { shape } from "./dom.js";

const width = 400, height = 150, top = 20, bottom = 122;

/** @param {string} description */
const canvas = (description) => shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description });

/**
 * A bar for each sentence: up if it reads as a language model's, and down if as a person's.
 * @param {import("./api.js").Details["sentences"]} sentences
 */
export function scoreAlong(sentences) {
  const above = sentences.filter((s) => s.score > 0).length;
  const plot = canvas(`${above} of ${sentences.length} sentences lean towards a language model.`);
  const length = sentences[sentences.length - 1].end, middle = (top + bottom) / 2;
  const reach = sentences.reduce((most, s) => Math.max(most, Math.abs(s.score)), 4);
  for (const s of sentences) {
    const size = (Math.abs(s.score) / reach) * (middle - top), span = ((s.end - s.start) / length) * width;
    plot.append(shape("rect", {
      x: (s.start / length) * width, width: span > 4 ? span - 1 : span,
      y: s.score > 0 ? middle - size : middle, height: size, class: s.score > 0 ? "llm" : "human",
    }));
  }
  plot.append(
    shape("line", { x1: 0, x2: width, y1: middle, y2: middle }),
    shape("text", { y: 13 }, "↑ more like a language model"),
    shape("text", { y: bottom + 18 }, "↓ more like a person"),
    shape("text", { x: width, y: bottom + 18, "text-anchor": "end" }, "start to end →"),
  );
  return plot;
}

/**
 * The scores of comparable human texts, with this text's and the threshold.
 * @param {import("./api.js").Verdict} v
 */
export function amongHumans(v) {
  const { human_percentiles: humans, threshold } = v.details;
  const lower = humans.filter((score) => score < v.score).length;
  const plot = canvas(`It scores higher than about ${Math.min(lower, 100)} in 100 comparable human texts.`);
  const least = Math.min(humans[0], v.score), most = Math.max(humans[humans.length - 1], v.score);
  const x = (/** @type {number} */ score) => 6 + ((score - least) / (most - least || 1)) * (width - 12);
  const bins = Array(30).fill(0), binWidth = width / bins.length;
  for (const score of humans) bins[Math.floor(x(score) / binWidth)]++;
  bins.forEach((count, i) => {
    const size = (count / Math.max(...bins)) * (bottom - top - 6);
    plot.append(shape("rect", { x: i * binWidth, width: binWidth - 1, y: bottom - size, height: size, class: "human" }));
  });

  /** @type {(score: number, kind: string, y: number, label: string) => void} */
  const mark = (score, kind, y, label) => {
    const at = x(score), anchor = at < 60 ? "start" : at > width - 60 ? "end" : "middle";
    plot.append(shape("line", { x1: at, x2: at, y1: top, y2: bottom + 5, class: kind }), shape("text", { x: at, y, "text-anchor": anchor }, label));
  };
  plot.append(shape("line", { x1: 0, x2: width, y1: bottom, y2: bottom }));
  if (threshold !== undefined) mark(threshold, "dashed", bottom + 18, "flagged above this");
  mark(v.score, "own", 13, `this text: ${v.score.toFixed(1)}`);
  return plot;
}
