// Connects the page's controls to the server.

import { base64, KeyError, post } from "./api.js";
import { byId, field } from "./dom.js";
import { showSurprises, showVerdict, textOf } from "./result.js";
import { showTable } from "./table.js";

/** @typedef {import("./api.js").Caller} Caller */

let running = new AbortController();

const options = () => ({ method: field("method").value, fpr: Number(field("fpr").value), details: true });

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Does one piece of work at a time, and shows how it goes.
 * @param {string} status
 * @param {(caller: Caller) => Promise<void>} work
 */
async function run(status, work) {
  running.abort();
  const own = (running = new AbortController());
  byId("error").textContent = "";
  byId("status").textContent = status;
  byId("progress").removeAttribute("value");
  byId("working").hidden = false;
  try {
    await work({ key: field("key").value.trim(), signal: own.signal, onBusy: () => (byId("status").textContent = "The server is busy. Waiting for it…") });
  } catch (error) {
    if (!own.signal.aborted) byId("error").textContent = messageOf(error);
    if (error instanceof KeyError) {
      byId("settings").setAttribute("open", "");
      byId("key").focus();
    }
  }
  if (running === own) {
    byId("status").textContent = own.signal.aborted ? "Cancelled." : "";
    byId("working").hidden = true;
  }
}

/** @param {import("./api.js").Verdict} verdict */
function open(verdict) {
  showVerdict(verdict);
  byId("show-surprise").onclick = () => run("Scoring each token…", async (caller) => {
    const { surprises } = await post("v1/detect", { text: textOf(verdict), method: verdict.method, surprises: true }, caller);
    showSurprises(surprises);
  });
}

function checkText() {
  byId("many").hidden = byId("result").hidden = true;
  run("Checking the text…", async (caller) => open(await post("v1/detect", { text: field("text").value, id: "Pasted text", ...options() }, caller)));
}

/** @param {File[]} files */
function checkFiles(files) {
  byId("many").hidden = byId("result").hidden = true;
  const request = { options: options(), text_field: field("text-field").value, id_field: field("id-field").value };
  run("", async (caller) => {
    /** @type {import("./api.js").Result[]} */
    let results = [];
    for (const [done, file] of files.entries()) {
      byId("status").textContent = `Checking ${file.name}, file ${done + 1} of ${files.length}…`;
      if (files.length > 1) byId("progress").setAttribute("value", String(done / files.length));
      try {
        results = results.concat((await post("v1/detect/file", { ...request, name: file.name, content: await base64(file) }, caller)).results);
      } catch (error) {
        if (error instanceof KeyError || caller.signal.aborted) throw error;
        results.push({ id: file.name, error: { message: messageOf(error) } });
      }
      if (files.length > 1 || results.length > 1) showTable(results, open);
    }
    const [{ id, response, error }] = results;
    if (results.length > 1) return;
    if (!response) throw new Error(`${id}: ${error?.message}`);
    open(response);
  });
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  checkText();
};
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) checkText();
};
byId("choose").onclick = () => byId("files").click();
byId("files").onchange = () => {
  const files = [...(field("files").files ?? [])];
  field("files").value = ""; // so that the same files can be chosen again
  if (files.length > 0) checkFiles(files);
};
byId("cancel").onclick = () => running.abort();
byId("print").onclick = () => print();

document.ondragover = (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  checkFiles([...event.dataTransfer.files]);
};
