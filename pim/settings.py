"""The user's settings: a JSON file in the library, with three overrides from the environment."""

import json
import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from pim.errors import PimError
from pim.files import replacing

VARIABLES = {"encoder": "PIM_ENCODER", "rule": "PIM_RULE", "loopback_only": "PIM_LOOPBACK_ONLY"}
CHOICES = {
    "rule": ("learned", "nearest"),
    "theme": ("system", "light", "dark"),
    "layout": ("wide", "stacked"),
}
RANGES = {
    "precision_target": (0.5, 0.99),
    "refresh_minutes": (0, 10_080),
    "image_cache_mb": (0, 100_000),
    "keep_days": (0, 36_500),
    "backups": (0, 365),
    "zoom": (50, 300),
}
SWITCH = {
    "1": True,
    "true": True,
    "yes": True,
    "on": True,
    "0": False,
    "false": False,
    "no": False,
    "off": False,
}


@dataclass(frozen=True)
class Settings:
    encoder: str = "Xenova/all-MiniLM-L6-v2"  # A model on huggingface.co, a folder, or "none".
    rule: str = "learned"
    precision_target: float = 0.9
    refresh_minutes: int = 30  # The shortest wait between fetches of a feed; 0 is only on request.
    proxy: str = ""  # Empty follows the system's.
    loopback_only: bool = False
    images: bool = True
    image_cache_mb: int = 200
    keep_days: int = 0  # Untouched articles older than this are removed; 0 keeps all.
    backups: int = 7
    theme: str = "system"
    layout: str = "wide"
    zoom: int = 100
    keys: dict[str, str] = field(default_factory=dict)
    plugins_off: list[str] = field(default_factory=list)


def load(folder: Path) -> Settings:
    """The settings in force: the stored ones under the environment's."""
    given = {name: os.environ[variable] for name, variable in VARIABLES.items() if os.environ.get(variable)}
    return _changed(_stored(folder), given)


def save(folder: Path, changes: dict[str, Any]) -> None:
    """Store `changes`, which may be spelled as text. The environment's overrides are never stored."""
    defaults = asdict(Settings())
    values = asdict(_changed(_stored(folder), changes))
    with replacing(folder / "settings.json") as scratch:
        scratch.write_text(json.dumps({k: v for k, v in values.items() if v != defaults[k]}, indent=2))


def _stored(folder: Path) -> Settings:
    path = folder / "settings.json"
    try:
        stored = json.loads(path.read_bytes() or b"{}")
        return _changed(Settings(), {k: v for k, v in stored.items() if hasattr(Settings(), k)})
    except (FileNotFoundError, NotADirectoryError):
        return Settings()
    except (OSError, ValueError, AttributeError, PimError) as error:
        raise PimError(f"Can't read the settings in {path}: {error} Mend or delete that file.") from error


def _changed(settings: Settings, changes: dict[str, Any]) -> Settings:
    return replace(settings, **{name: _checked(name, value) for name, value in changes.items()})


def _checked(name: str, value: Any) -> Any:
    defaults = asdict(Settings())
    if name not in defaults:
        raise PimError(f"There is no setting called “{name}”.")
    kind = type(defaults[name])
    try:
        if kind is bool:
            return SWITCH[str(value).lower()]
        value = kind(json.loads(value) if kind in (dict, list) and isinstance(value, str) else value)
    except (KeyError, ValueError, TypeError):
        raise PimError(f"“{value}” is no value for {name}; its default is {defaults[name]!r}.") from None
    if name in CHOICES and value not in CHOICES[name]:
        raise PimError(f"The setting {name} is one of {', '.join(CHOICES[name])}, not “{value}”.")
    if name in RANGES and not RANGES[name][0] <= value <= RANGES[name][1]:
        raise PimError(f"The setting {name} lies between {RANGES[name][0]} and {RANGES[name][1]}.")
    return value
