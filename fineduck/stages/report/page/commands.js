// The report may be shared, so it holds the workspace's name and not its path. Opened from inside the
// workspace, it takes the path from its own URL. The reader can type another.
function ownFolder() {
  if (location.protocol !== "file:" || location.host) return null;
  try {
    const folder = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "").replace(/^\/(?=[A-Z]:)/, "");
    return folder.split("/").at(-1) === report.title ? folder : null;
  } catch {
    // A path that is not UTF-8.
    return null;
  }
}

const workspacePath = () => recall("workspace", "all") || ownFolder() || `./${report.title}`;
const quoted = (word) => (/^[\w./=:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
// Lets a command wrap only at its spaces, and not inside `--set`.
const unbroken = (line) => line.split(/( )/).map((part, at) => (at % 2 ? part : el("span", { class: "word" }, part)));
const workspaceOption = () => el("span", { class: "workspace" }, unbroken(` -w ${quoted(workspacePath())}`));
const commandLine = (...words) => ["fineduck", ...words.map(quoted)].join(" ");

function workspaceField() {
  const input = el("input", { value: workspacePath(), spellcheck: false, autocapitalize: "off" });
  input.addEventListener("input", () => {
    remember("workspace", input.value, "all");
    for (const node of document.querySelectorAll(".workspace")) node.replaceWith(workspaceOption());
  });
  const hint = !ownFolder() && "This copy is not in the workspace. Run the commands beside that folder, or type its path.";
  return el("label", { class: "field" }, "Workspace in the commands", input, hint && el("small", {}, hint));
}

// `line` is text, or a node that the caller keeps up to date.
function command(line) {
  const text = el("code", {}, typeof line === "string" ? unbroken(line) : line, workspaceOption());
  const button = el("button", { "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served without TLS has no clipboard.
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  return el("div", { class: "command" }, text, button);
}

// A warning may name an input file, so a command is offered only if a shell would expand nothing in it.
const SUGGESTION = /^(.*)\b(fineduck (?:sql "[^"$`\\!]*"|what-if(?: --\w+ [\w=.-]+)+))\.?(.*)$/s;

function warning(message, ...more) {
  const [, before, line, after] = message.match(SUGGESTION) ?? [null, message];
  return el("div", { class: "warning" }, before, line && command(line), after, more);
}

function outdatedNotice(labels) {
  if (!labels.length) return null;
  const which = labels.length === 1 ? labels[0] : counted(labels.length, "language");
  return warning(`The tables of ${which} are behind the inputs or settings. Build, then write the report again:`,
    command(commandLine("build")), command(commandLine("report")));
}
