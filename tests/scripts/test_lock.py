"""These read only the checkout, so a new release in the registry cannot fail them."""

import re
from importlib.metadata import requires

import pytest
from packaging.requirements import Requirement

from scripts import lock


def names(*parts):
    return {pin.name for pin in lock.needed(parts)}


def test_requirements_txt_is_what_the_lock_gives():
    saved = (lock.ROOT / "requirements.txt").read_text(encoding="utf-8")
    assert saved == lock.requirements_txt(), "Run ./run lock."


def test_the_lock_satisfies_pyproject():
    versions = [(pin.name, re.search(r"==(\S+)", pin.text)[1]) for pin in lock.pins()]
    for wanted in map(Requirement, lock.declared(["base", "local", "postgres", "build", "ci"])):
        pinned = [version for name, version in versions if name == lock.name_of(wanted.name)]
        assert pinned, f"{wanted} is not locked. Run ./run lock."
        assert all(version in wanted.specifier for version in pinned), f"{wanted}: ./run lock."


def test_the_lock_holds_nothing_that_no_part_needs():
    assert names("base", "local", "postgres", "build", "ci") == {pin.name for pin in lock.pins()}


def test_every_pin_is_hashed_and_none_names_a_host():
    assert all("--hash=sha256:" in pin.text for pin in lock.pins())
    assert "://" not in lock.LOCK.read_text(encoding="utf-8")


def test_the_base_leaves_out_the_extras():
    assert not names("base") & {"xllamacpp", "numpy", "psycopg", "procrastinate", "pytest"}


@pytest.mark.parametrize("package", ["openai", "fastapi", "discord.py"])
def test_the_base_holds_what_its_packages_need(package):
    wanted = map(Requirement, requires(package))
    needs = {lock.name_of(r.name) for r in wanted if not r.marker or r.marker.evaluate()}
    assert needs and needs <= names("base")
