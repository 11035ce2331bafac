"""Turns a student's Markdown into HTML that can run nothing and fetch nothing."""

import functools
import html
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.notebooks.reading import DATA_IMAGE

# Longer texts and formulas are shown as typed: parsers can be made to crawl.
_MOST_MARKDOWN = 50_000
_MOST_TEX = 3000
_MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_MATHML_ATTRIBUTES = {"display", "displaystyle", "mathvariant", "stretchy", "accent", "columnalign"}


_converted = functools.lru_cache(maxsize=256)(convert)


def _mathml(tex: str, options: Mapping[str, Any]) -> str:
    try:
        if len(tex) <= _MOST_TEX:
            aligned = re.sub(r"\{(aligned|align)\}", "{align*}", tex)
            return _converted(aligned, display="block" if options["display_mode"] else "inline")
    except Exception:
        pass
    return f"<code>{html.escape(tex)}</code>"


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_labels=False)
    .use(amsmath_plugin, renderer=lambda tex: _mathml(tex, {"display_mode": True}))
)


def safe_html(markdown: str, attachments: Mapping[str, Mapping[str, str]] | None = None) -> str:
    images = {
        f"attachment:{name}": f"data:{kind};base64,{''.join(data.split())}"
        for name, bundle in (attachments or {}).items()
        for kind, data in bundle.items()
    }

    def set_aside(match: re.Match[str]) -> str:
        images[name := f"attachment:inline-{len(images)}"] = match[0]
        return name

    def keep(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            # Each picture is shown once, or a short text could repeat it into gigabytes.
            image = images.pop(unquote(value), "")
            return image if DATA_IMAGE.fullmatch(image) else None
        return value if attribute != "href" or value.startswith(("https://", "http://")) else None

    markdown = DATA_IMAGE.sub(set_aside, markdown)
    if len(markdown) > _MOST_MARKDOWN:
        return f"<pre>{html.escape(markdown)}</pre>"
    return nh3.clean(
        _MARKDOWN.render(markdown),
        tags=nh3.ALLOWED_TAGS | _MATHML,
        attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}}
        | dict.fromkeys(_MATHML, _MATHML_ATTRIBUTES),
        attribute_filter=keep,
        url_schemes={"https", "http", "attachment", "data"},
    )


def as_markdown_block(safe: str) -> str:
    """One line of HTML, in which Formgrader's Markdown and MathJax find nothing to act on."""
    inert = safe.replace("\n", "&#10;").replace("\r", "").replace("$", "&#36;")
    return f'<div class="tex2jax_ignore mathjax_ignore">{inert}</div>'
