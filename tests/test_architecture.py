import ast
import subprocess
import sys
from pathlib import Path

import pytest

import l1core

PACKAGE = Path(l1core.__file__).parent
LAYERS = [
    {"arrays", "errors", "paths", "progress"},
    {"optim"},
    {"data", "selection"},
    {"analysis", "estimators", "selector"},
    {"report"},
    {"dashboard"},
    {"cli"},
    {"__init__", "__main__"},
]
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer}
ONLY_IN = {
    "numba": {"optim"},
    "streamlit": {"dashboard"},
    "plotly": {"report", "dashboard"},
    "pandas": {"data", "analysis", "report", "dashboard", "cli"},
}


def imports():
    """Each import in the package: the file, its top-level part, and the module's dotted parts."""
    for file in PACKAGE.rglob("*.py"):
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((file, part, (prefix + name.name).split(".")) for name in node.names)


def test_imports_run_one_way():
    ours = [
        (file, part, name[1]) for file, part, name in imports() if name[0] == "l1core" and name[1:]
    ]
    assert ours
    for file, part, used in ours:
        assert used in (part, "__version__") or HEIGHT[used] < HEIGHT[part], f"{file} uses {used}"


@pytest.mark.parametrize("library", ONLY_IN)
def test_each_library_stays_in_its_layers(library):
    users = {part for _, part, name in imports() if name[0] == library}
    assert users
    assert users <= ONLY_IN[library]


def test_the_library_loads_neither_streamlit_nor_plotly():
    script = "import sys; from l1core import *; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=PACKAGE.parent).strip()
        == b"set()"
    )
