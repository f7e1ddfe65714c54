"""HTML as a tree of elements, so that whatever is put in as text comes out as text."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from semverguard.render.plain import one_line

Child = Element | str | None


def element(name: str, *children: Child | Iterable[Child], **attributes: str | None) -> Element:
    """`name` may carry classes, as in "td.number". An attribute's `_` stands for `-`."""
    tag, *classes = name.split(".")
    given = {"class": " ".join(filter(None, classes)) or None, **attributes}
    node = Element(
        tag, {k.replace("_", "-"): one_line(v) for k, v in given.items() if v is not None}
    )
    for group in children:
        for child in [group] if isinstance(group, Child) else group:
            if isinstance(child, Element):
                node.append(child)
            elif child and len(node):
                node[-1].tail = (node[-1].tail or "") + one_line(child)
            elif child:
                node.text = (node.text or "") + one_line(child)
    return node
