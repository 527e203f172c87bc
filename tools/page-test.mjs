// Uses the web page in Chromium. cmd/inktrace's TestThePage runs it.
// Usage: node page-test.mjs CHROMIUM URL KEY FOLDER. FOLDER has the texts to try, and gets the screenshots.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const [executablePath, url, key, folder] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage({ viewport: { width: 920, height: 700 } });
const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("dialog", () => faults.push("a text ran as a script"));
page.on("console", (message) => /Content.Security.Policy|Trusted/.test(message.text()) && faults.push(message.text()));
page.on("request", (request) => request.url().startsWith(url) || request.url().startsWith("blob:") || faults.push(request.url()));
const shows = (selector, text) => page.locator(selector).filter({ hasText: text }).waitFor();
const shoot = (name) => page.screenshot({ path: `${folder}/${name}.png`, fullPage: true });
const focused = () => page.evaluate(() => document.activeElement.id);

try {
  // By keyboard alone, on a server that needs a key.
  const mixed = readFileSync(`${folder}/mixed.txt`, "utf8");
  await page.goto(url);
  await page.keyboard.press("Tab");
  await page.keyboard.insertText(mixed);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await shows("#error", "needs an API key");
  assert.equal(await focused(), "key");
  await page.keyboard.type(key);
  await page.keyboard.press("Enter");
  await page.locator("#working").waitFor();
  await shows("#verdict", /About \d+% of this/);
  assert.equal(await focused(), "verdict");
  assert.equal(await page.locator("#spans").textContent(), mixed);
  assert.match(await page.locator("#spans mark").textContent(), /green/i);
  assert.match(await page.locator("#caution").textContent(), /not proof/);
  assert.equal(await page.locator(".plots svg").count(), 2);
  await page.locator("#settings summary").click();
  await shoot("desktop");

  await page.locator("#show-surprise").click();
  await page.locator("#tokens sub").first().waitFor();
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 360, height: 640 });
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360), "the page is wider than a phone");
  await shoot("phone");
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 920, height: 700 });

  // A long text full of HTML stays text, and its report has one page.
  const markup = `<img src=x onerror=alert(1)></div><script>alert(2)</script> é 👩‍💻\n${"\n.".repeat(200)}${mixed}`;
  await page.locator("#text").fill(markup);
  await page.locator("#check").click();
  await shows("#spans", "onerror");
  assert.equal(await page.locator("#spans").textContent(), markup);
  const report = await page.pdf({ path: `${folder}/report.pdf`, format: "Letter" });
  assert.equal(report.toString("latin1").match(/\/Type \/Page\b/g).length, 1);

  await page.locator("#text").fill(" ");
  await page.locator("#check").click();
  await shows("#error", "empty");

  // Dropped files give a table.
  const files = { "=1+1.txt": readFileSync(`${folder}/human.txt`, "utf8"), "<b>.md": readFileSync(`${folder}/llm.txt`, "utf8"), "cut.docx": "PK" };
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, content] of Object.entries(files)) transfer.items.add(new File([content], name));
    return transfer;
  }, files);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await shows("#rows", "damaged");
  const names = () => page.locator("#rows td:first-child").allTextContents();
  await page.getByRole("button", { name: "Score" }).click();
  assert.deepEqual(await names(), ["=1+1.txt", "<b>.md", "cut.docx"]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await names(), ["<b>.md", "=1+1.txt", "cut.docx"]);
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#download").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /\r\n"<b>\.md","LLM",[\d.]+,.*\r\n"'=1\+1\.txt",.*\r\n"cut\.docx","error"/);
  await page.getByRole("button", { name: "<b>.md" }).click();
  await shows("#verdict", "This reads as a language model's");
  await shoot("files");

  await page.locator("#files").setInputFiles(`${folder}/human.txt`);
  await shows("#name", "human.txt");
  assert.ok(await page.locator("#many").isHidden());
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
