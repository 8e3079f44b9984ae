"""A lesson's file as a site may publish it: without what its author wrote and a learner is never shown."""

import re

from . import markdown

_COMMENT_AS_REFERENCE = re.compile(r" {0,3}\[[^\]]*\]: *(#|<>)(\s|$)")  # such as [//]: # (a note)
_ADDRESS_OF_PICTURE = re.compile(r"(?i) {0,3}\[[^\]]+\]: *\S+\.(png|jpe?g|gif|webp|svg)\s*$")
_GONE = "\0"  # stands for a line that is taken out, so that the others keep their numbers


def without_notes(source: str) -> str:
    """Take out all but the title above the first card, the comments among settings, and Markdown's own comments."""
    import yaml

    lines = source.replace("\N{NO-BREAK SPACE}", " ").split("\n")
    titles = []
    first_card = len(lines)
    for tags, token in markdown.blocks("\n".join(lines)):
        if token.map is None:
            continue
        start, end = token.map
        if "h2" in tags:
            first_card = min(first_card, start)
        elif start < first_card:
            if "h1" in tags:
                titles = [f"# {token.content}"]
        elif markdown.is_settings(token):
            settings = yaml.safe_load(token.content.expandtabs()) or {}
            plain = yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
            lines[start:end] = [f"```\n{plain}```"] + [_GONE] * (end - start - 1)

    addresses = [line for line in lines[:first_card] if _ADDRESS_OF_PICTURE.match(line)]
    kept = [*titles, "", *addresses, "", *lines[first_card:]]
    return "\n".join(line for line in kept if line != _GONE and not _COMMENT_AS_REFERENCE.match(line))
