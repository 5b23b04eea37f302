"""The YAML block at the top of a Markdown file. Scalars load as text, so `no`, `007` and `1.10` stay so."""

import re
from typing import Any

import yaml

DEPTH = 20
_BLOCK = re.compile(
    r"\s*+(?<![^\n])---[ \t]*+\n(.*?)^(?:---|\.\.\.)[ \t]*+(?:\n|\Z)", re.DOTALL | re.MULTILINE
)
_BARE_HASHTAGS = re.compile(r"^(tags?:[ \t]+|[ \t]*- +)(#[^\s#'][^'\n]*)$", re.MULTILINE | re.IGNORECASE)
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def split(source: str) -> tuple[dict[str, Any], str]:
    """The fields and the body. With broken YAML there are no fields, and the body is the whole file."""
    if block := _BLOCK.match(source):
        try:
            fields = _load(block[1])
        except yaml.YAMLError:
            return {}, source
        if isinstance(fields, dict) or not block[1].strip():
            return fields or {}, source[block.end() :]
    return {}, source


def join(fields: dict[str, Any], body: str) -> str:
    block = yaml.dump(fields, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)
    return f"---\n{block}---\n{body}"


def _load(block: str) -> Any:
    depth = 0
    for event in yaml.parse(block, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEPTH or isinstance(event, yaml.AliasEvent):  # A few aliases can stand for gigabytes.
            raise yaml.YAMLError
    fields = yaml.load(block, _Loader)
    if isinstance(fields, dict) and "uid" not in fields and _BARE_HASHTAGS.search(block):
        # To YAML, `tags: #a #b` is a comment.
        return yaml.load(_BARE_HASHTAGS.sub(r"\1'\2'", block), _Loader)
    return fields
