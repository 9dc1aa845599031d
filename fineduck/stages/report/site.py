"""dbt's lineage site as one page that loads nothing."""

import re
from pathlib import Path
from typing import Any

from fineduck.base.markup import content_policy, script_json

_GRAPH = Path(__file__).parent / "page" / "lineage.js"
_PLACEHOLDER = re.compile(r'"(MANIFEST|CATALOG)\.JSON INLINE DATA"')
_SCRIPT = re.compile(r"<script[^>]*>(.*?)</script>", re.DOTALL)
# Edits to dbt's page, as patterns and their replacements. A pattern that is not found changes nothing.
_REPAIRS = {
    r'<link rel="shortcut icon"[^>]*>': '<link rel="icon" href="data:,">',
    # The browser would fetch each icon's template as a URL before AngularJS fills it in.
    r'<use xlink:href="\{\{': '<use xlink:href="" ng-attr-xlink:href="{{',
    # Names are wide, so a graph of this depth is readable only from top to bottom.
    r'rankDir:"LR",rankSep:200': 'rankDir:"TB",rankSep:200',
    r'\{selector:"edge\.horizontal",style:\{[^}]*\}': (
        '{selector:"edge.horizontal",style:{"curve-style":"bezier",width:2,"line-color":"#3d9db5",'
        '"target-arrow-shape":"triangle","target-arrow-color":"#8fd0e0","arrow-scale":1.5}'
    ),
    # These two call `page/lineage.js`.
    r"t\.layout\(e\.vizLayout\)\.run\(\)": r"\g<0>,afterLayout(t)",
    r'"fullscreen"==e\?f\.fit\(100\):f\.fit\(25\)': "fitReadably(f)",
    r" Lineage Graph(?=\\n +</h6>)": " Lineage graph: drag to move, scroll to zoom",
    # Tests' long names would crowd the graph, so it opens without them. Its menu can add them.
    r'(tags:\[null\],resource_types:\[[^]]*)"test","unit_test",': r"\1",
    r"var t=r\.assign\(\{\},l\.options\);": r"\g<0>t.resource_types=l.selection.clean.resource_types;",
    # dbt cuts a column's description to a few letters.
    r"<title>dbt Docs</title>": (
        "<title>fineduck lineage</title><style>column-details td:nth-child(3) "
        "{ width: 50%; min-width: 24em; white-space: normal !important }</style>"
    ),
}


def assembled(shell: str, manifest: dict[str, Any], catalog: dict[str, Any]) -> str:
    """Put the data into dbt's page. Its own --static does not escape a `</script>` in a user's rule."""
    manifest["metadata"].update(send_anonymous_usage_stats=False, user_id=None)
    # dbt's own macros are half of the data and no part of the lineage.
    manifest["macros"] = {
        key: macro
        for key, macro in manifest["macros"].items()
        if macro["package_name"] == "fineduck"
    }
    for node in manifest["nodes"].values():
        # The page may be shared, so it must not hold this machine's paths.
        for key in ("root_path", "compiled_path", "build_path"):
            node.pop(key, None)

    data = {"MANIFEST": manifest, "CATALOG": catalog}
    for pattern, replacement in _REPAIRS.items():
        shell = re.sub(pattern, replacement, shell)
    shell = shell.replace("</title>", f"</title><script>{_GRAPH.read_text('utf-8')}</script>", 1)
    html = _PLACEHOLDER.sub(lambda found: script_json(data[found[1]]), shell)
    # AngularJS compiles its templates with `Function`.
    policy = content_policy(_SCRIPT.findall(html), "'unsafe-eval'")
    return html.replace(
        "<head>", f'<head><meta http-equiv="Content-Security-Policy" content="{policy}">', 1
    )
