// Clicks through the page in Chromium. SCREENSHOTS names a folder for pictures of it.

import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const workspace = path.resolve(import.meta.dirname, "../../..");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "page-"));
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
const browser = await chromium.launch({ executablePath });
const SEGMENT = "segments/seg_000001";

after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

function segspec(args, input) {
  const { status, stderr } = spawnSync(path.join(workspace, "target/debug/segspec"), args, { cwd: folder, input });
  assert.notEqual(status, 2, String(stderr));
}

/** Builds an index of `documents`, whose `id` is a keyword and whose `body` is text. */
function build(name, documents) {
  fs.writeFileSync(path.join(folder, "schema.json"), JSON.stringify({ id: "keyword", body: "text" }));
  segspec(["build", "-", "--schema", "schema.json", "--out", name], documents.map((it) => JSON.stringify(it)).join("\n"));
  return `${name}/${SEGMENT}`;
}

/** Opens the page for `args` offline. The test fails if that throws, alerts or asks for anything else. */
async function open(t, args, colorScheme = "light") {
  segspec(["explain", ...args, "--html", "page.html"]);
  const [page, trouble] = [await browser.newPage({ colorScheme, offline: true, viewport: { width: 1280, height: 720 } }), []];
  page.setDefaultTimeout(10_000);
  page.on("pageerror", (error) => trouble.push(error.stack));
  page.on("dialog", (dialog) => trouble.push(dialog.message()));
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
  t.after(() => assert.deepEqual(trouble, []));
  await page.goto(pathToFileURL(path.join(folder, "page.html")).href);
  return page;
}

const row = (page, text) => page.getByRole("treeitem").filter({ hasText: text }).first();
const pair = (page, offset) => page.locator(`.pair[data-offset="${offset}"]`);
const heading = (page) => page.locator("#details h2").evaluate((it) => it.firstChild.textContent);
const file = (page) => page.locator('#files [aria-pressed="true"]').textContent();
const lit = async (page, state) => (await page.locator(`.pair.${state}`).allTextContents()).join(" ");

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function shoot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
}

// Its terms are brown, dog, fox, lazy and quick.
const sample = path.join(workspace, "samples/minilucene/two-documents/index", SEGMENT);

test("the tree and the bytes highlight each other, and a slice leads into its file", async (t) => {
  const page = await open(t, [sample]);
  await page.getByRole("button", { name: "terms.bin" }).click();
  await pair(page, 0x15).click();
  assert.equal(await heading(page), "data.terms[1].term");
  assert.equal(await lit(page, "chosen"), "03 64 6f 67");
  assert.match(await page.getByRole("treeitem", { selected: true }).textContent(), /^term"dog"/);

  await row(page, '"fox"').hover();
  assert.equal(await lit(page, "hovered"), "04 62 6f 64 79 03 66 6f 78 0e 05");
  await pair(page, 0x10).hover();
  assert.equal(await page.locator("#tree .hovered").textContent(), 'field"body"');

  await page.locator("#tree .link", { hasText: "at 0x9" }).click();
  assert.equal(await file(page), "postings.bin");
  assert.equal(await lit(page, "chosen"), "01 01 01 01 03");
  await pair(page, 5).click();
  assert.match(await page.locator("#details").textContent(), /number in its segment.*1 \(gap 1\)/);
});

test("it works by keyboard", async (t) => {
  const page = await open(t, [`${sample}/terms.bin`]);
  await press(page, "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown");
  assert.equal(await heading(page), "terms[1].postings");
  await press(page, "Enter");
  assert.equal(await file(page), "postings.bin");
  await press(page, "Tab", "Tab", "Tab", "ArrowRight");
  assert.equal(await heading(page), "terms[1].postings[0].doc_id");
  await press(page, "Shift+Tab", "Shift+Tab", "Shift+Tab", "ArrowLeft", "Home", "ArrowLeft");
  assert.equal(await page.getByRole("treeitem").count(), 1);
  await page.getByLabel("Go to offset").fill("0xe");
  await press(page, "Enter");
  assert.equal(await heading(page), "terms[1].field");
});

test("terms and names stay text", async (t) => {
  const terms = ["</script><script>alert(1)</script>", "<!--<img src=x onerror=alert(2)>", "a\u0000\u001b[2J\u202e/* data */"];
  const segment = build("<b>&amp;", terms.map((id) => ({ id })));
  const page = await open(t, [segment]);
  await page.getByRole("button", { name: "terms.bin" }).click();
  const shown = await page.locator("#tree").textContent();
  for (const term of [terms[0], terms[1], String.raw`a\0\u{1b}[2J\u{202e}/* data */`]) assert.ok(shown.includes(term), shown);
  assert.equal(await page.locator("h1").textContent(), segment);
  assert.equal(await page.locator("img, b").count(), 0);
  await shoot(page, "awkward");
});

test("a finding is marked, in light and in dark", async (t) => {
  const texts = ["The quick brown fox jumps over the lazy dog", "A lazy brown dog sleeps in the sun", "Foxes and dogs are rarely friends"];
  const segment = build("animals", texts.map((body, id) => ({ id: `doc-${id}`, body })));
  const terms = path.join(folder, segment, "terms.bin");
  const bytes = fs.readFileSync(terms);
  const offset = bytes.indexOf("\x04body\x05foxes");
  fs.writeFileSync(terms, bytes.fill("b", offset + 6, offset + 7));
  const papers = [];
  for (const scheme of ["light", "dark"]) {
    const page = await open(t, [segment], scheme);
    assert.equal(await page.locator("#status").textContent(), "damaged");
    await page.getByRole("button", { name: "stored.bin", exact: true }).click();
    await page.getByRole("button", { name: /terms-sorted/ }).click();
    assert.equal(await page.locator(".pair.faulty").getAttribute("data-offset"), String(offset));
    assert.match(await page.getByRole("treeitem", { selected: true }).textContent(), /terms-sorted/);
    papers.push(await page.locator("body").evaluate((it) => getComputedStyle(it).backgroundColor));
    await page.mouse.move(0, 0);
    await shoot(page, scheme);
  }
  assert.deepEqual(papers, ["rgb(255, 255, 255)", "rgb(20, 23, 28)"]);
});

test("a large file says what is left out, and how to see it", async (t) => {
  const segment = build("large", Array.from({ length: 9000 }, (_, id) => ({ id: `document-${id}` })));
  let page = await open(t, [`${segment}/terms.bin`]);
  assert.match(await page.locator("#left-out").textContent(), /bytes 0 to 32,767 of \d+.*segspec explain large\S+terms.bin --at/);
  await page.getByLabel("Go to offset").fill("100000");
  await press(page, "Enter");
  assert.match(await page.locator("#details").textContent(), /leaves it out.*--at 100000/);

  page = await open(t, [`${segment}/terms.bin`, "--at", "100000"]);
  assert.equal(await page.locator(".pair.cursor").getAttribute("data-offset"), "100000");
  await page.locator("#tree .link").first().click();
  assert.equal(await file(page), "postings.bin");
  await shoot(page, "large");
});

test("it takes any spec, and a file that is cut short", async (t) => {
  fs.writeFileSync(path.join(folder, "cut.png"), fs.readFileSync(path.join(workspace, "samples/png/indexed.png")).subarray(0, 130));
  const page = await open(t, ["cut.png", "--spec", path.join(workspace, "spec/examples/png.yaml")]);
  assert.match(await page.locator("#details").textContent(), /truncated.*Reading stops here/);
  await pair(page, 0x19).click();
  assert.match(await page.locator("#details").textContent(), /header.colour_type.*samples of a pixel.*indexed \(3\)/);
  await shoot(page, "png");
});
