"""Describe a folder into one SQLite file, and search it."""

from pathlib import Path

DEFAULT_DB = Path("kinescribe.db")
