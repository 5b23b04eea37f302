"""Keywords as tag names. The user's own tags come first, and nothing here makes a tag."""

from collections.abc import Sequence

from pim.api import Item, Progress, Tag, Workspace, silently, tag_key
from pim_plugins.keywords import prose
from pim_plugins.keywords.candidates import TITLE_WEIGHT, candidates
from pim_plugins.keywords.keywords import Keyword, keywords
from pim_plugins.keywords.lexicon import Key, contains, key

MOST = 5
LONGEST = 3
"""Words in a new tag's name."""


def propose(workspace: Workspace, item_id: int, progress: Progress) -> list[str]:
    """Existing tags that the item names, then keywords; of those, first the ones that other items have."""
    item, tags = workspace.item(item_id), workspace.tags()
    found = [each for each in keywords(workspace, item, progress) if each.kind != "date"]
    named = _named_tags(item, found, tags)
    new = [
        each
        for each in found
        if len(each.text.split()) <= LONGEST
        and not any(contains(key(each.text), _subject(name)) for name in named)
    ]
    names = [*named, *(_as_tag(each, tags) for each in sorted(new[:MOST], key=lambda each: not each.others))]
    off = [tag.name for tag in tags if tag.mode == "off"]
    settled = set(map(tag_key, [*item.tags, *item.automatic, *item.rejected, *off]))
    return [name for name in dict.fromkeys(names) if tag_key(name) not in settled][:MOST]


def keywords_with_tags(
    workspace: Workspace, item_id: int, progress: Progress = silently
) -> list[tuple[Keyword, str]]:
    """Each keyword, with the tag that it would give."""
    tags = workspace.tags()
    return [(each, _as_tag(each, tags)) for each in keywords(workspace, workspace.item(item_id), progress)]


def _as_tag(keyword: Keyword, tags: Sequence[Tag]) -> str:
    """The existing tag that says the same, or else the keyword as a new tag would be spelled."""
    for tag in tags:
        if tag_key(tag.name) == tag_key(keyword.text) or _subject(tag.name) == key(keyword.text):
            return tag.name
    if keyword.kind == "date":
        return keyword.text.replace("/", "-")  # A slash would nest the tag.
    if keyword.kind == "name":
        return keyword.text
    return " ".join(word.lower() if word.istitle() else word for word in keyword.text.split())


def _named_tags(item: Item, found: Sequence[Keyword], tags: Sequence[Tag]) -> list[str]:
    """Tags whose name is in a keyword or the title, or comes up again and again."""
    often = [each for each in candidates(prose.lines(item)) if each.weight >= TITLE_WEIGHT]
    phrases = [*(key(each.text) for each in found), *(each.key for each in often)]
    subjects = {subject: tag.name for tag in tags if (subject := _subject(tag.name))}
    parts = (
        phrase[start:end]
        for phrase in phrases
        for start in range(len(phrase))
        for end in range(len(phrase), start, -1)
    )
    return list(dict.fromkeys(subjects[part] for part in parts if part in subjects))


def _subject(tag: str) -> Key:
    """`work/python` is about Python."""
    return key(tag.rpartition("/")[2])
