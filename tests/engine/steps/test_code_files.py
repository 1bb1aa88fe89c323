import pytest

from hearhear.engine.steps.code_files import code_file

OLD = "def total(xs):\n    n = 0\n    for x in xs:\n        n += x\n    return n\n"
NEW = "def total(xs):\n    return sum(xs)\n"
TESTS = "".join(f"def test_{n}():\n    assert total([{n}]) == {n}\n" for n in range(9))


@pytest.mark.parametrize(
    ("blocks", "final"),
    [
        ([("python", OLD), ("python", NEW)], NEW),
        ([("python", NEW), ("python", TESTS)], NEW),
        ([("python", OLD), ("python", NEW), ("python", "total([1])\n"), ("", "1\n" * 99)], NEW),
        ([("bash", "pip install " + "x" * 99 + "\n"), ("python", NEW), ("bash", "./a\n")], NEW),
        ([("python", NEW), ("diff", f"-{OLD}+{NEW}")], NEW),
        ([("sql", "SELECT * FROM a, b;\n"), ("sql", "SELECT 1;\n")], "SELECT 1;\n"),
    ],
)
def test_the_file_is_the_last_version_and_not_its_tests_or_output(blocks, final):
    text = "\n\nThen:\n\n".join(f"```{language}\n{code}```" for language, code in blocks)
    assert code_file(text).text == final
