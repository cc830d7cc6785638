"""Text to HTML. Everything is escaped first, so a user's words stay words."""

import re

import jinja2
import mistune
from markupsafe import Markup, escape

from hboa.analysis.names import CLOSE, OPEN

_UNTOUCHED = re.compile(f"({OPEN}.*?{CLOSE}|<code>.*?</code>)", re.DOTALL)
_SUBSCRIPT = re.compile(r"\b(t(?=_sb\b)|N(?=_crit\b))_(\w+)")
_SUPERSCRIPT = re.compile(r"\^([-\N{MINUS SIGN}]?\d+(?:\.\d+)?)")
_NEGATIVE = re.compile(r"(?<= )-(?=\d)")
_BAD_BREAK = re.compile(r" (?=[=≥] )|(?<= [=≥]) |(?<=\d,) (?=[^ ]+\d\]|\d\])")  # in n = 30 or [1.2, 3.4]
_markdown = mistune.create_markdown(escape=True, plugins=["table"])


def _with_symbols(html: str) -> Markup:
    parts = _UNTOUCHED.split(html)
    for index in range(0, len(parts), 2):
        text = _SUBSCRIPT.sub(r"\1<sub>\2</sub>", _NEGATIVE.sub("&minus;", parts[index]))
        text = _BAD_BREAK.sub("&nbsp;", text)
        parts[index] = _SUPERSCRIPT.sub(lambda power: f"<sup>{power[1].replace('-', '&minus;')}</sup>", text)
    return Markup("".join(parts).replace(OPEN, "<bdi>").replace(CLOSE, "</bdi>"))


def typeset(text: object) -> Markup:
    """Plain text, with t_sb, N_crit and powers such as n^1.05 set as they are in print."""
    return _with_symbols(str(escape(text)))


def from_markdown(source: str) -> Markup:
    html = str(_markdown(source))
    return _with_symbols(
        html.replace("<table>", '<div class="wide"><table>').replace("</table>", "</table></div>")
    )


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("hboa.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["typeset"] = typeset
