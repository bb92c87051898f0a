"""The pages of the manual, and the fenced blocks in them.

A page's blocks are followed in order, in an empty folder:

- `sh`: each line is a command, and must succeed.
- `python` that starts with `# NAME.py` is saved as that file. Other Python runs like a notebook's cells.
- `pycon` is a doctest.

A comment on the line before a block changes that. Any other kind of block must have one.

- `<!-- file: NAME -->`: it is saved as that file.
- `<!-- output -->`: the commands before it printed these lines, though perhaps with other numbers.
- `<!-- repeat: WHY -->`: its commands are tried until they succeed.
- `<!-- quoted from: PATH -->`: it is a part of that file.
- `<!-- not run: WHY -->`: only its commands and flags are checked.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markdown_it import MarkdownIt

CLONE = Path(__file__).resolve().parents[2]
_MARK = re.compile(r"<!-- ([a-z ]+?)(?:: (.+))? -->")


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    mark: str = ""
    argument: str = ""


@dataclass(frozen=True)
class Page:
    path: Path

    def __str__(self):
        return self.path.name if self.path.parent != CLONE else "the README"

    @cached_property
    def text(self):
        return self.path.read_text("utf-8")

    @cached_property
    def _tokens(self):
        return MarkdownIt("commonmark").enable("table").parse(self.text)

    @cached_property
    def blocks(self):
        found = []
        for before, token in zip([None, *self._tokens], self._tokens, strict=False):
            if token.type in ("fence", "code_block"):
                mark = _MARK.match(before.content) if before and before.type == "html_block" else None
                place = f"{self.path.name}:{token.map[0] + 1}"
                found.append(Block(place, token.info, token.content, *(mark.groups("") if mark else ())))
        return found

    def _inline(self, *kinds):
        return [child for token in self._tokens for child in token.children or () if child.type in kinds]

    @property
    def code_spans(self):
        return [token.content for token in self._inline("code_inline")]

    @property
    def links(self):
        return [token.attrGet("href") or token.attrGet("src") for token in self._inline("link_open", "image")]

    @property
    def anchors(self):
        """Of its headings, as GitHub spells them."""
        pairs = zip(self._tokens, self._tokens[1:], strict=False)
        titles = [title.content for start, title in pairs if start.type == "heading_open"]
        return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]

    def section(self, title):
        return self.text.split(f"\n## {title}\n")[1].split("\n## ")[0]


def page(name):
    return Page(CLONE / "docs" / name)


README = Page(CLONE / "README.md")
PAGES = [README, *map(Page, sorted((CLONE / "docs").glob("*.md")))]
