"""The frame of the report: its style, and the script that draws its charts."""

import json
from collections.abc import Iterable

from plotly.offline import get_plotlyjs

from l1core.report.charts.canvas import CONFIG
from l1core.report.charts.palette import ACCENT
from l1core.report.markup import Markup, tag

_NO_REQUESTS = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)

_STYLE = """
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f7fa; --ink: #1c2330; --soft: #5b6575; --rule: #e1e5ec;
  --good: #00674b; --good-panel: #e0f4ed; --warn: #7d4e00; --warn-panel: #fdf1d8;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #11151c; --panel: #1a202a; --ink: #e6e9ef; --soft: #9aa4b4; --rule: #2b3340;
    --good: #6fd9b8; --good-panel: #12332b; --warn: #f3c56b; --warn-panel: #372c14;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 1080px; margin: 0 auto; padding: 48px 28px; background: var(--page);
  color: var(--ink); font: 15px/1.55 system-ui, "Segoe UI", Roboto, sans-serif;
  overflow-wrap: break-word;
}
h1 { margin: 6px 0 10px; font-size: 29px; line-height: 1.25; letter-spacing: -.015em; }
h2 { margin: 52px 0 14px; font-size: 21px; letter-spacing: -.01em; break-after: avoid; }
h3, figcaption { margin: 22px 0 6px; font-size: 15px; font-weight: 600; }
.kicker { margin: 0; color: var(--accent); font-weight: 600; }
.lead { margin: 0; color: var(--soft); font-size: 16px; }
.caption, footer, small { color: var(--soft); font-size: 13px; }
footer { margin-top: 48px; padding-top: 14px; border-top: 1px solid var(--rule); }
small { display: block; }
.figures {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(160px, 1fr));
  gap: 14px; margin: 26px 0 18px;
}
.figures div { padding: 14px 18px; border-radius: 10px; background: var(--panel); }
.figures span { color: var(--soft); font-size: 13px; }
.figures strong { display: block; font-size: 30px; line-height: 1.25; font-weight: 600; }
.alert {
  margin: 8px 0; padding: 10px 18px; border-radius: 10px;
  background: var(--warn-panel); color: var(--warn);
}
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td {
  padding: 9px 20px 9px 0; border-bottom: 1px solid var(--rule);
  text-align: left; vertical-align: baseline; max-width: 420px;
}
th { color: var(--soft); font-size: 13px; font-weight: 600; }
tr, figure { break-inside: avoid; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.feature { display: block; padding-left: 18px; font-weight: 600; }
.feature::before {
  content: ""; display: inline-block; width: 10px; height: 10px; margin: 0 8px 0 -18px;
  border-radius: 3px; background: var(--colour); print-color-adjust: exact;
}
.stand-ins { font-size: 13px; }
.pill {
  padding: 2px 10px; border-radius: 12px; background: var(--panel); color: var(--soft);
  font-size: 13px; white-space: nowrap;
}
.stable { background: var(--good-panel); color: var(--good); }
.fragile { background: var(--warn-panel); color: var(--warn); }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 0 32px; }
figure { min-width: 0; margin: 0; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 6px 28px; }
dt { color: var(--soft); }
dd { margin: 0; }
ul { padding-left: 20px; }
.methods { max-width: 82ch; font: 16px/1.65 Charter, Georgia, serif; }
pre {
  margin: 0; padding: 14px 18px; border-radius: 10px; background: var(--panel);
  font: 13px/1.5 ui-monospace, Consolas, monospace; white-space: pre-wrap; user-select: all;
}
@media (max-width: 760px) { .pair { grid-template-columns: 1fr; } }
@page { margin: 14mm; }
"""

_DRAW = """
function draw() {
  const {color, fontFamily: family} = getComputedStyle(document.body);
  for (const plot of document.querySelectorAll(".plot")) {
    const {data, layout} = JSON.parse(plot.nextElementSibling.textContent);
    Plotly.react(plot, data, {...layout, font: {...layout.font, color, family}}, config);
  }
}
draw();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
"""


def document(title: str, parts: Iterable[Markup]) -> str:
    """Return a whole page, with Plotly embedded once and after the text, which shows at once."""
    config = json.dumps(CONFIG | {"responsive": True})
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_NO_REQUESTS}">',
        '<link rel="icon" href="data:,">',
        tag("title", title),
        f"<style>:root {{ --accent: {ACCENT}; }}{_STYLE}</style></head><body>",
        *parts,
        f"<script>{get_plotlyjs()}</script>",
        f"<script>const config = {config};{_DRAW}</script></body></html>\n",
    ]
    return "\n".join(lines)
