"""Downloads a model once, and converts it to GGUF if it has to.

A model is built in a `.partial` folder, under a lock, and renamed when it is whole. So a run that
is killed at any moment leaves nothing that the next one could mistake for a model.
"""

import hashlib
import io
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hearhear.engine.errors import Misconfigured
from hearhear.engine.ports import LoadProgress
from hearhear.i18n import _
from hearhear.providers.local.names import BuiltIn, OnDisk, OnHub, Origin

_PREFERRED = ("Q4_K_M", "Q4_0", "Q5_K_M", "Q8_0")
_SHARD = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")


def fetch(origin: Origin, models: Path, progress: LoadProgress) -> Path:
    if isinstance(origin, OnDisk):
        return origin.path
    folder = models / _folder_name(origin)
    if not _ggufs(folder):
        with _locked(
            folder,
            partial(progress, _("Waiting for another download of {model}", model=origin.title)),
        ):
            if not _ggufs(folder):
                _build(origin, folder, progress)
    return _ggufs(folder)[0]


def pick_files(origin: OnHub, listed: Sequence[str]) -> list[str]:
    """The file that `origin` means, or all the shards of it."""
    models: dict[str, list[str]] = {}
    for file in sorted(listed):
        if file.endswith(".gguf") and "mmproj" not in file.lower():
            models.setdefault(_SHARD.sub("", file), []).append(file)
    if origin.file:
        found = [name for name in models if name == _SHARD.sub("", origin.file)]
    else:
        tags = [origin.quantization] if origin.quantization else _PREFERRED
        found = [n for tag in tags for n in models if re.search(rf"(?i)(\b|_){tag}\.gguf$", n)]
        if not origin.quantization and len(models) == 1:
            found = list(models)
    if found:
        return models[found[0]]
    if not models:
        raise Misconfigured(
            _(
                "{repository} holds no GGUF file. Name a repository that does.",
                repository=origin.repository,
            )
        )
    raise Misconfigured(
        _(
            "I can't tell which file {name} means. Name one, as in "
            "local:{repository}/FILE: {files}.",
            name=origin.name,
            repository=origin.repository,
            files=", ".join(list(models)[:12]),
        )
    )


def _folder_name(origin: BuiltIn | OnHub) -> str:
    if isinstance(origin, BuiltIn):
        return origin.name
    return f"{origin.title}-{hashlib.sha256(origin.name.encode()).hexdigest()[:8]}"


def _ggufs(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.gguf"))


def _locked(
    folder: Path, waiting: Callable[[int, int | None], None]
) -> AbstractContextManager[Any]:
    lock = FileLock(f"{folder}.lock")
    with suppress(Timeout):
        return lock.acquire(blocking=False)
    waiting(0, None)
    held = lock.acquire()
    waiting(1, 1)
    return held


def _build(origin: BuiltIn | OnHub, folder: Path, progress: LoadProgress) -> None:
    staging = Path(f"{folder}.partial")
    staging.mkdir(exist_ok=True)
    # Whole downloads are kept for the next run; the hub's client never resumes a broken one.
    for broken in list(staging.rglob("*.incomplete")):
        broken.unlink()
    if isinstance(origin, BuiltIn):
        _build_from_weights(origin, staging, progress)
    else:
        from huggingface_hub import list_repo_files

        with _hub_errors(origin):
            files = pick_files(origin, list_repo_files(origin.repository))
        for file in files:
            _download(origin, file, staging, progress)
    shutil.rmtree(folder, ignore_errors=True)
    staging.rename(folder)


def _build_from_weights(model: BuiltIn, staging: Path, progress: LoadProgress) -> None:
    from huggingface_hub import try_to_load_from_cache

    from hearhear.providers.local.conversion import convert

    downloads = source = staging / "source"
    files = ("config.json", "tokenizer.json", *model.files)
    shared = [
        try_to_load_from_cache(model.repository, file, revision=model.revision) for file in files
    ]
    if all(isinstance(path, str) for path in shared):
        source = Path(str(shared[0])).parent
    else:
        for file in files:
            _download(model, file, downloads, progress)
    target = staging / f"{model.name}-{model.quantization}.gguf"
    try:
        convert(
            source,
            target,
            model.quantization,
            partial(progress, _("Converting {model}", model=model.title)),
        )
    except (ValueError, KeyError) as error:
        shutil.rmtree(staging)
        raise Misconfigured(
            f"The download of {model.title} in {source} is damaged ({error}). "
            "Delete it if it is still there, and try again."
        ) from error
    with target.open("rb+") as written:
        os.fsync(written.fileno())
    shutil.rmtree(downloads, ignore_errors=True)


def _download(origin: BuiltIn | OnHub, file: str, folder: Path, progress: LoadProgress) -> None:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm  # type: ignore[import-untyped]

    doing = _("Downloading {model}", model=origin.title)

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def display(self, *_given: Any, **_named: Any) -> None:
            if not file.endswith((".json", ".jinja")):
                progress(doing, int(self.n), self.total)

        def update_transfer(self, _: int) -> None:
            """With this, Xet storage reports to one bar instead of two."""

        def set_transfer_postfix_str(self, *_given: Any, **_named: Any) -> None:
            """Goes with `update_transfer`."""

    revision = origin.revision if isinstance(origin, BuiltIn) else None
    with _hub_errors(origin):
        hf_hub_download(
            origin.repository, file, revision=revision, local_dir=folder, tqdm_class=Bar
        )


@contextmanager
def _hub_errors(origin: BuiltIn | OnHub) -> Iterator[None]:
    import httpx2
    from huggingface_hub import errors

    try:
        yield
    except errors.RepositoryNotFoundError as error:
        raise Misconfigured(
            _(
                "Hugging Face has no {repository} that I may read. Check the name, and set "
                "HF_TOKEN if it is private or gated.",
                repository=origin.repository,
            )
        ) from error
    except (
        httpx2.HTTPError,
        errors.HfHubHTTPError,
        errors.LocalEntryNotFoundError,
        errors.OfflineModeIsEnabled,
    ) as error:
        status = f" (HTTP {error.response.status_code})" if hasattr(error, "response") else ""
        raise Misconfigured(
            _(
                "I can't download {model} from Hugging Face{detail}. Check the connection and "
                "try again, or set HEARHEAR_MODEL=local:PATH to use a GGUF file that you "
                "have.",
                model=origin.title,
                detail=status,
            )
        ) from error
