"""Files that ship with Eigentag: styles, the icon, stop words, the sample library and starter feeds."""

from pathlib import Path

FOLDER = Path(__file__).parent
