import re
from pathlib import Path

import pytest

from hearhear.settings import Settings, load_settings
from scripts import reference


@pytest.mark.parametrize("path", [".env.example", "docs/settings.md", "docs/commands.md"])
def test_the_generated_page_is_up_to_date(path):
    saved = (reference.ROOT / path).read_text(encoding="utf-8")
    assert saved == reference.pages()[path], "Run ./run docs."


def test_the_example_gives_the_defaults_with_every_line_switched_on():
    example, lines = re.subn(r"(?m)^#(?=[A-Z])", "", reference.pages()[".env.example"])
    Path(".env").write_text(example, encoding="utf-8")
    assert lines == len(Settings.model_fields)
    assert load_settings() == Settings()
