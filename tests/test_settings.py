import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pim import settings
from pim.errors import PimError
from pim.settings import Settings

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)


def stored(folder):
    return json.loads((folder / "settings.json").read_text())


def test_only_what_differs_from_the_defaults_is_stored(tmp_path):
    settings.save(tmp_path, {"zoom": "120", "images": "off", "keys": '{"star": "F"}', "theme": "dark"})
    settings.save(tmp_path, {"theme": "system"})
    assert stored(tmp_path) == {"zoom": 120, "images": False, "keys": {"star": "F"}}
    assert settings.load(tmp_path).zoom == 120


def test_the_environment_wins_but_is_never_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("PIM_RULE", "nearest")
    settings.save(tmp_path, {"loopback_only": False})
    loaded = settings.load(tmp_path)
    assert (loaded.rule, loaded.loopback_only, stored(tmp_path)) == ("nearest", True, {})


def test_a_newer_versions_settings_survive(tmp_path):
    (tmp_path / "settings.json").write_text('{"sparkle": 3}')
    settings.save(tmp_path, {"zoom": 90})
    assert stored(tmp_path) == {"sparkle": 3, "zoom": 90}


@pytest.mark.parametrize(
    ("name", "value"),
    [("zoom", "9"), ("zoom", "big"), ("theme", "sepia"), ("images", "maybe"), ("plugins_off", '"maps"'),
     ("keys", '{"star": 1}'), ("precision_target", "nan"), ("sparkle", "1")],
)  # fmt: skip
def test_a_wrong_value_is_refused_by_name(tmp_path, name, value):
    with pytest.raises(PimError, match=name):
        settings.save(tmp_path, {name: value})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", [b"{", b"[1]", b"\xff\x00\xfe", b'{"zoom": Infinity}'])
def test_a_broken_file_is_named_and_left_alone(library, run, monkeypatch, text):
    (path := library.folder / "settings.json").write_bytes(text)
    monkeypatch.setenv("PIM_LIBRARY", str(library.folder))
    for arguments in (["search"], ["settings", "zoom", 100], ["plugins"], ["--help"]):
        assert str(path) in run(*arguments, status=1).stderr
    assert path.read_bytes() == text


def test_the_open_window_keeps_its_settings_when_the_file_breaks(library, open_window):
    driver, changes = open_window(background=False), []
    driver.window.desk.changed.connect(lambda: changes.append(True))
    (library.folder / "settings.json").write_text("{")
    driver.window.desk.look()
    assert changes
    assert "settings.json" in driver.messages[0]


@given(name=st.sampled_from(sorted(vars(Settings()))), value=JSON)
def test_any_stored_value_is_refused_or_has_the_right_type(tmp_path_factory, name, value):
    folder = tmp_path_factory.mktemp("settings")
    (folder / "settings.json").write_text(json.dumps({name: value}))
    try:
        loaded = settings.load(folder)
    except PimError as error:
        assert name in str(error)
    else:
        assert type(getattr(loaded, name)) is type(getattr(Settings(), name))
