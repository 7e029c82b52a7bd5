import tomllib

from l1core.dashboard import launch
from l1core.data.limits import MAX_FILE_BYTES
from tests.dashboard.driving import SCRIPT


def settings_beside(script):
    return (script.parent / ".streamlit" / "config.toml").read_text(encoding="utf-8")


def test_a_clone_and_an_installed_copy_have_the_same_settings():
    assert settings_beside(SCRIPT) == settings_beside(launch.SCRIPT)


def test_uploads_may_be_as_large_as_files():
    assert (
        tomllib.loads(settings_beside(SCRIPT))["server"]["maxUploadSize"] * 2**20 >= MAX_FILE_BYTES
    )
