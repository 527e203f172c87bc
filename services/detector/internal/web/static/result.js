// Shows one verdict.

import { byId, element } from "./dom.js";
import { amongHumans, scoreAlong } from "./plots.js";

/** @typedef {import("./api.js").Verdict} Verdict */

/** @param {number} share */
export const percent = (share) => `${share > 0 ? Math.max(Math.round(100 * share), 1) : 0}%`;

/** @param {Verdict} v */
export const textOf = (v) => v.details.text || v.spans.map((span) => span.text).join("");

/** @param {Verdict} v */
function wording(v) {
  const notProof = `This is evidence, not proof. Up to 1 in ${Math.round(1 / v.fpr).toLocaleString("en")} human texts is flagged like this, and more ` +
    "in unusual kinds of writing. It does not show whose ideas these are. Never act against a person on this alone.";
  switch (v.verdict) {
    case "VERDICT_LLM":
      return ["⚑ This reads as a language model's writing", notProof];
    case "VERDICT_MIXED":
      return [`⚑ About ${percent(v.llm_share)} of this reads as a language model's writing`, notProof];
    case "VERDICT_HUMAN":
      return ["✓ This reads as a person's writing", "This is evidence, not proof. Some language models, and texts that were edited afterwards, pass as human."];
    default:
      return ["? There are no grounds for a verdict", "This says nothing against the author, and nothing for them."];
  }
}

/**
 * @param {string} id
 * @param {SVGElement | undefined} plot
 */
function showPlot(id, plot) {
  byId(id).querySelector("svg")?.remove();
  byId(id).hidden = !plot;
  if (plot) byId(id).append(plot);
}

/** @param {Verdict} v */
export function showVerdict(v) {
  const [headline, caution] = wording(v), { sentences, human_percentiles: humans } = v.details, t = v.tampering;
  byId("name").textContent = v.id;
  byId("verdict").textContent = headline;
  byId("grounds").textContent = v.explanation + (t ? ` Undone before scoring: ${t.lookalike_letters} look-alike letters, ` +
    `${t.invisible_characters} invisible characters and ${t.odd_spaces} odd spaces, which can be innocent.` : "");
  byId("caution").textContent = caution;
  showPlot("along", sentences.length > 1 && humans.length > 0 ? scoreAlong(sentences) : undefined);
  showPlot("among", humans.length > 0 ? amongHumans(v) : undefined);

  const spans = v.spans.map((span) => element(span.verdict === "VERDICT_LLM" ? "mark" : "span", span.text));
  byId("spans").replaceChildren(...spans, v.details.text);
  byId("legend").hidden = !spans.some((span) => span.tagName === "MARK");
  byId("about").textContent = `Score ${v.score.toFixed(2)} by ${v.method}, from ${v.tokens} tokens in the language "${v.language}". ` +
    `Model ${v.model}, calibration ${v.calibration}. Checked on ${new Date().toLocaleDateString("en", { dateStyle: "long" })}.`;
  byId("surprise").hidden = true;
  byId("show-surprise").hidden = false;

  // About this many lines fit on the printed page.
  const printedLines = textOf(v).split("\n").reduce((lines, line) => lines + Math.max(Math.ceil(line.length / 100), 1), 0);
  byId("result").className = `${v.llm_share > 0 ? "flagged" : ""} ${printedLines > 18 ? "long" : ""}`;
  byId("result").hidden = false;
  byId("verdict").focus();
}

/** @param {Verdict["surprises"]} tokens */
export function showSurprises(tokens) {
  byId("tokens").replaceChildren(...tokens.map(({ text, surprise }) => {
    const token = element("span", text, surprise > 3 ? element("sub", surprise.toFixed(0)) : "");
    token.title = `${surprise.toFixed(2)} nats`;
    token.style.setProperty("--surprise", String(Math.min(surprise, 15)));
    return token;
  }));
  byId("surprise").hidden = false;
  byId("show-surprise").hidden = true;
  byId("tokens").focus();
}
