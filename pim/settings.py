"""The user's settings: a JSON file in the library, with three overrides from the environment."""

import json
import os
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from pim.errors import PimError
from pim.files import replacing

FILE = "settings.json"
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


_NAMES = {each.name for each in fields(Settings)}


def load(folder: Path) -> Settings:
    """The settings in force: the stored ones under the environment's."""
    stored = {name: value for name, value in _stored(folder).items() if name in _NAMES}
    given = {name: _checked(name, text) for name, key in VARIABLES.items() if (text := os.environ.get(key))}
    return Settings(**stored | given)


def save(folder: Path, changes: dict[str, Any]) -> None:
    """Store `changes`, which may be spelled as text. The environment's overrides are never stored."""
    defaults, stored = asdict(Settings()), _stored(folder)
    stored |= {name: _checked(name, value) for name, value in changes.items()}
    kept = {name: value for name, value in stored.items() if value != defaults.get(name)}
    with replacing(folder / FILE) as scratch:
        scratch.write_text(json.dumps(kept, indent=2))


def _stored(folder: Path) -> dict[str, Any]:
    """Names that this version doesn't know are passed on unchecked: a newer one may have saved them."""
    path = folder / FILE
    try:
        stored = json.loads(path.read_bytes() or b"{}")
        return {name: _checked(name, value) if name in _NAMES else value for name, value in stored.items()}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise PimError(f"Can't read the settings in {path}: {error.strerror}.") from error
    except (ValueError, AttributeError, PimError) as error:
        reason = error if isinstance(error, PimError) else "It is not a JSON object."
        raise PimError(f"Can't read the settings in {path}. {reason} Mend or delete that file.") from error


def _checked(name: str, value: Any) -> Any:
    if name not in _NAMES:
        raise PimError(f"There is no setting called “{name}”.")
    default = getattr(Settings(), name)
    try:
        value = _converted(value, type(default))
    except (KeyError, ValueError, TypeError, OverflowError):
        raise PimError(f"“{value}” is no value for {name}; its default is {json.dumps(default)}.") from None
    if name in CHOICES and value not in CHOICES[name]:
        raise PimError(f"The setting {name} is one of {', '.join(CHOICES[name])}, not “{value}”.")
    if name in RANGES and not RANGES[name][0] <= value <= RANGES[name][1]:
        raise PimError(f"The setting {name} lies between {RANGES[name][0]} and {RANGES[name][1]}.")
    return value


def _converted(value: Any, kind: type) -> Any:
    if kind is bool:
        return SWITCH[str(value).lower()]
    if kind in (int, float):
        return kind(value)
    if kind is not str and isinstance(value, str):
        value = json.loads(value)
    parts = value.values() if isinstance(value, dict) else value
    if not isinstance(value, kind) or not all(isinstance(part, str) for part in parts):
        raise TypeError
    return value
