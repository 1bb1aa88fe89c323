import pytest

from hearhear.engine.errors import InputError
from hearhear.providers.local.names import parse


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("3b", "smollm3-3b"),
        ("HuggingFaceTB/SmolLM3-3B", "smollm3-3b"),
        ("360M", "smollm2-360m"),
        (" SmolLM2-1.7B ", "smollm2-1.7b"),
        ("smollm2:135m", "smollm2-135m"),
        ("HuggingFaceTB/SmolLM2-360M-Instruct", "smollm2-360m"),
        ("me/Model-GGUF", "me/Model-GGUF"),
        ("hf.co/me/m:q4_k_m", "me/m:Q4_K_M"),
        ("https://huggingface.co/me/m/tree/main", "me/m"),
        ("https://huggingface.co/me/m/resolve/main/a/b.gguf?download=true", "me/m/a/b.gguf"),
    ],
)
def test_spellings_lead_to_one_name(typed, name):
    assert parse(typed).name == name
    assert parse(name) == parse(typed)


@pytest.mark.parametrize("typed", ["my model.gguf", '"./my model.gguf"', "~/my model.gguf"])
def test_path_is_made_absolute_so_that_a_debate_resumes_from_anywhere(typed, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "my model.gguf").touch()
    assert parse(typed).name == str(tmp_path / "my model.gguf")


@pytest.mark.parametrize("typed", ["gone.gguf", "models/gone.gguf", "me/m/../../x.gguf", "/"])
def test_missing_file_is_not_looked_for_on_the_hub(typed):
    with pytest.raises(InputError, match="no model file"):
        parse(typed)


@pytest.mark.parametrize(
    "typed", ["llama3", "7b", "smollm2-3b", "~nobody-at-all", "x" * 5000, "a\0b"]
)
def test_unknown_name_lists_the_choices(typed):
    with pytest.raises(InputError, match=r"local:smollm2-1\.7b"):
        parse(typed)
