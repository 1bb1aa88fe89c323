"""Loads formats, roles and personas: the built-in ones, overridden by a user's own."""

import copy
from functools import cached_property
from pathlib import Path

import hearhear.prompts
from hearhear.engine.errors import InputError
from hearhear.engine.formats.rules import SEAT_VALUES, mistakes, stray_placeholder
from hearhear.engine.formats.schema import Format, PersonaTable, file_key
from hearhear.engine.formats.toml_files import TomlFile, choose_from, choose_in_english
from hearhear.engine.text.decoding import read_text
from hearhear.engine.text.templates import placeholders
from hearhear.engine.values import Persona
from hearhear.i18n import _, sentences

BUILT_IN = Path(hearhear.prompts.__file__).parent
_COMMON = (
    "standard", "quick", "decision", "oxford", "lincoln-douglas", "public-forum",
    "world-schools", "parliamentary",
)  # fmt: skip
_SHORTHAND = {
    "bp": "parliamentary",
    "ld": "lincoln-douglas",
    "pf": "public-forum",
    "wsdc": "world-schools",
}


class Catalog:
    """Each file is read once, when it is first needed."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder.expanduser() if folder else None
        self._formats: dict[str, Format] = {}
        self._roles: dict[str, str] = {}

    def formats(self) -> list[Format]:
        """The common ones first, then by name."""
        names = sorted({*self._format_files, *self._formats})
        return [self.format(name) for name in dict.fromkeys([*_COMMON, *names])]

    def format(self, name: str) -> Format:
        name = file_key(name)
        if name not in self._formats and name not in self._format_files:
            name = _SHORTHAND.get(name, name)
        if name not in self._formats:
            if name not in self._format_files:
                remedy = choose_from(name, self._format_files)
                fault = _('There is no format called "{name}".', name=name[:60])
                raise InputError(sentences(fault, remedy), "format")
            self._formats[name] = self._read_format(self._format_files[name])
        return self._formats[name]

    def with_file(self, path: Path) -> tuple["Catalog", str]:
        """A catalog that also has the format in `path`, and that format's name."""
        format = self._read_format(path)
        extended = copy.copy(self)
        extended._formats = {**self._formats, format.name: format}
        return extended, format.name

    def role(self, name: str) -> str:
        """The text of roles/<name>.md."""
        if name not in self._roles:
            if name not in self._role_files:
                raise InputError(
                    f'There is no role "{name}". {choose_in_english(name, self._role_files)}'
                )
            self._roles[name] = self._read_role(name)
        return self._roles[name]

    def roles_in(self, folder: str) -> dict[str, str]:
        names = [name for name in self._role_files if name.startswith(f"{folder}/")]
        return {name: self.role(name) for name in names}

    def styles(self) -> list[str]:
        return [
            name.removeprefix("styles/") for name in self._role_files if name.startswith("styles/")
        ]

    def style(self, typed: str) -> str:
        """The name of a style, however it was typed."""
        if (name := file_key(typed)) not in self.styles():
            remedy = choose_from(name, self.styles())
            fault = _('There is no style called "{name}".', name=name[:60])
            raise InputError(sentences(fault, remedy), "style")
        return name

    def personas(self) -> dict[str, Persona]:
        return self._personas

    @cached_property
    def _personas(self) -> dict[str, Persona]:
        return {
            name: Persona(**TomlFile.read(path).parse(PersonaTable).model_dump())
            for name, path in self._files("personas", ".toml").items()
        }

    @cached_property
    def _format_files(self) -> dict[str, Path]:
        return self._files("formats", ".toml")

    @cached_property
    def _role_files(self) -> dict[str, Path]:
        return self._files("roles", ".md")

    def _files(self, kind: str, suffix: str) -> dict[str, Path]:
        if self._folder and not self._folder.is_dir():
            raise InputError(
                f"HEARHEAR_PROMPTS is {self._folder}, which is not a folder. "
                "Name one that holds formats/, roles/ or personas/, or unset it."
            )
        roots = [root / kind for root in (BUILT_IN, self._folder) if root]
        return {
            file_key(path.relative_to(root).with_suffix("").as_posix()): path
            for root in roots
            for path in sorted(root.rglob("*"))
            if path.suffix.lower() == suffix and not path.name.startswith(".")
        }

    def _read_format(self, path: Path) -> Format:
        file = TomlFile.read(path)
        format = file.parse(Format)
        for place, message in mistakes(format, self._role_files, self._personas):
            raise file.mistake(place, message)
        named = [(("seats", n, "role"), seat.role) for n, seat in enumerate(format.seats)]
        named += [(("steps", n, "prompt"), step.prompt) for n, step in enumerate(format.steps)]
        for place, role in named:
            if role and stray_placeholder(self.role(role), SEAT_VALUES):
                raise file.mistake(place, f'"{role}" is not written for a seat. Name another.')
        return format.model_copy(update={"name": file_key(path.stem)})

    def _read_role(self, name: str) -> str:
        path, original = self._role_files[name], BUILT_IN / "roles" / f"{name}.md"
        text = read_text(path).strip()
        if path != original:
            # A file in a folder of the engine's own is given only what the original is given.
            given = placeholders(read_text(original)) if original.is_file() else set()
            own = original.is_file() and "/" in name and not name.startswith("stages/")
            allowed = given if own else given | SEAT_VALUES
            for number, line in enumerate(text.split("\n"), 1):
                if stray := stray_placeholder(line, allowed):
                    raise InputError(f"{path}, line {number}: {stray}")
        return text
