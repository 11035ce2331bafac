"""House rules for what a page shows: described figures and true minus signs."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

logger = logging.getLogger(__name__)


def require_described_figures(app: Sphinx, doctree: nodes.document) -> None:
    captioned = {
        id(image)
        for figure in doctree.findall(nodes.figure)
        if figure.next_node(nodes.caption)
        for image in figure.findall(nodes.image)
    }
    for image in doctree.findall(nodes.image):
        if id(image) not in captioned or not image.get("alt"):
            logger.warning("a figure needs both a caption and alt text", location=image)


def use_minus_signs(app: Sphinx, doctree: nodes.document) -> None:
    for quoted in doctree.findall(nodes.inline):
        if "pasted-text" in quoted["classes"]:
            quoted[:] = [nodes.Text(re.sub(r"(?<!\w)-(?=\d)", "−", quoted.astext()))]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", require_described_figures)
    app.connect("doctree-read", use_minus_signs)
