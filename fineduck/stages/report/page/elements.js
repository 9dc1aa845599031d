"use strict";

// Data reaches the page through text nodes alone, so a document's markup stays text.
function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const readBlock = (name) => JSON.parse(document.getElementById(`data-${name}`).textContent);
const report = readBlock("overview");

function records(sections, name) {
  const columns = report.columns[name];
  return (sections[name] ?? []).map((row) => Object.fromEntries(columns.map((key, at) => [key, row[at]])));
}

const languages = new Map(records(report.sections, "languages").map((row) => [row.language, row]));
const reasons = new Map(records(report.sections, "reasons").map((row) => [row.step, row]));
const warnings = records(report.sections, "warnings");

const formatter = (options) => {
  const format = new Intl.NumberFormat("en", options);
  return (value) => (value == null || Number.isNaN(value) ? "–" : format.format(value));
};
const whole = formatter({ maximumFractionDigits: 0 });
const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
const short = (value) => (value < 1e5 ? whole(value) : compact(value));
const precise = formatter({ maximumFractionDigits: 4 });
const exact = formatter({ maximumFractionDigits: 20 });
const percent = formatter({ style: "percent", maximumFractionDigits: 1 });
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);

function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

function grouped(rows, key) {
  const groups = new Map();
  for (const row of rows) groups.set(row[key], [...(groups.get(row[key]) ?? []), row]);
  return [...groups];
}

const code = (text) => el("code", {}, text);
const muted = (...text) => el("p", { class: "muted" }, text);
const tag = (text, kind = "") => el("span", { class: `tag ${kind}` }, text);
const grid = (kind, ...cards) => el("div", { class: `grid ${kind}` }, cards);

function languageLink(label, text = label) {
  return languages.has(label) ? el("a", { href: `#${label}` }, text) : el("span", {}, text);
}

function card(title, subtitle, ...content) {
  return el("section", { class: "card" }, el("h3", {}, title), subtitle && muted(subtitle), content);
}

function tiles(...entries) {
  const tile = ([label, value, detail]) =>
    el("div", { class: "card tile" }, muted(label), el("strong", {}, value), muted(detail));
  return el("div", { class: "tiles" }, entries.map(tile));
}

function corpusTiles(row) {
  const hasUrls = row.bible_share != null;
  return [
    ["Documents kept", short(row.documents),
      `${percent(row.documents / row.extracted_documents)} of ${whole(row.extracted_documents)}`],
    ["Words", short(row.words), `${size(row.bytes)} of text`],
    ["From Bible sites", percent(row.bible_share), hasUrls ? "of kept pages" : "no kept URL"],
    ["From Wikipedia", percent(row.wikipedia_share), hasUrls ? "of kept pages" : "no kept URL"],
  ];
}

function meter(share, text) {
  const fill = el("i", { style: `width: ${100 * (share || 0)}%` });
  return el("span", { class: "meter" }, text, el("span", {}, fill));
}

const swatch = (colour) => el("i", { class: "swatch", style: `background: ${colour}` });
const heading = (...text) => el("h1", { tabindex: -1 }, text);
