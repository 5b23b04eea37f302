import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from pim.model import Item
from pim.space import download
from pim.space.source import EncoderSource
from tests.server import Reply, Server
from tests.stories import stories


def test_items_are_encoded_once_in_the_given_order(add, new_keeper, encoder, library):
    add(stories(0, 4))
    keeper = new_keeper(encoder)
    order = keeper.current().ids[::-1]
    assert keeper.encode(order, 5) == 7
    assert keeper.current().encoded(order).tolist() == [True] * 5 + [False] * 7
    assert new_keeper(encoder).encode(order, None) == 0
    assert keeper.current().encoded().all()

    with library.store.db.write():
        library.store.items.edit([replace(library.store.reader.get(int(order[0])), text="Something else")])
    library.index.sync()
    assert not keeper.current().encoded(order[:1]).any()
    assert new_keeper(encoder).encode(order, 0) == 1


def test_the_encoder_finds_meaning_without_shared_words(add, new_keeper, encoder, library):
    add([*stories(0, 8), Item("", "...")])
    keeper = new_keeper(encoder)
    keeper.encode(keeper.current().ids, None)
    space = keeper.current()
    assert "baking" in library.store.reader.get(int(space.nearest("making bread", 1)[0][0])).url
    assert not space.vectors()[-1].any()


def test_an_english_encoder_leaves_other_scripts_to_their_words(encoder):
    texts = ["Ein Komet über Köln", "彗星的轨道 NASA", "Орбита кометы", "すい星のきどう", "123"]
    encodings = EncoderSource(encoder).encode([(text, "") for text in texts])
    assert encodings.any(axis=1).tolist() == [True, False, False, False, False]


def test_garbled_encodings_are_made_again(add, new_keeper, encoder, library):
    add(stories(0, 2))
    keeper = new_keeper(encoder)
    keeper.encode(ids := keeper.current().ids, None)
    vectors = keeper.current().vectors()
    for file in (library.cache / "space").glob("*/*"):
        file.write_bytes(b"\xff" * 5000)
    again = new_keeper(encoder)
    assert again.encode(ids, 0) == 6
    assert again.encode(ids, None) == 0
    assert np.array_equal(again.current().vectors(), vectors)


def test_a_folder_can_be_named(encoder, new_keeper, tmp_path):
    assert not new_keeper(tmp_path).fetch_encoder()
    for file, name in zip(download.find(encoder), ("tokenizer.json", "model.onnx"), strict=True):
        shutil.copy(file, tmp_path / name)
    assert new_keeper(tmp_path).fetch_encoder()


@pytest.mark.parametrize("name", ["none", "not a name!", "broken"])
def test_words_work_without_a_usable_encoder(add, new_keeper, tmp_path, name):
    for file in ("tokenizer.json", "model.onnx"):
        (tmp_path / file).write_text("rubbish")
    add(stories(0, 3))
    keeper = new_keeper(tmp_path if name == "broken" else name)
    assert keeper.encode(keeper.current().ids, None) == 0
    assert len(keeper.current().nearest("comet", 1)[0]) == 1
    if name != "not a name!":
        assert not keeper.fetch_encoder()
    assert not keeper.encoder_ready
    assert bool(keeper.encoder_problem) == (name == "broken")


FETCH = """
from pim.space.source import EncoderSource
source, steps = EncoderSource("maker/model"), [(0, 0)]
print(source.fetch(lambda step, done=0, total=0: steps.append((done, total))), max(steps), source.problem)
"""


class Hub(Server):
    """Answers HEAD as well, as the hub does."""

    def __init__(self, pages=None):
        super().__init__(pages)
        base = self.RequestHandlerClass
        self.RequestHandlerClass = type("Handler", (base,), {"do_HEAD": base.do_GET})


def fetch(address, home):
    """In a process of its own, since the hub's client reads its settings on import."""
    given = {"HF_ENDPOINT": address, "HF_HOME": str(home), "HF_TOKEN": "secret", "NO_PROXY": "127.0.0.1"}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | given
    done = subprocess.run([sys.executable, "-c", FETCH], env=environment, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.strip()


def test_the_download_happens_once_with_progress_and_no_token(encoder, tmp_path):
    tokenizer, model = (file.read_bytes() for file in download.find(encoder))
    missing = Reply(status=404, headers={"X-Error-Code": "EntryNotFound"})
    files = {
        "tokenizer.json": Reply(tokenizer, headers={"ETag": '"one"', "X-Repo-Commit": "a" * 40}),
        "onnx/model_quantized.onnx": missing,
        "onnx/model.onnx": Reply(model, headers={"ETag": '"two"', "X-Repo-Commit": "a" * 40}),
    }
    with Hub({f"/maker/model/resolve/main/{name}": reply for name, reply in files.items()}) as hub:
        assert fetch(hub.url(""), tmp_path) == f"True {len(model), len(model)} None"
        asked = len(hub.requests)
        assert fetch(hub.url(""), tmp_path) == "True (0, 0) None"
    assert len(hub.requests) == asked
    assert not any("secret" in str(request.headers) for request in hub.requests)


def test_a_failed_download_says_why(tmp_path):
    with Hub({"/maker/model/resolve/main/onnx/model_quantized.onnx": Reply(status=503)}) as hub:
        assert "False (0, 0) The encoder maker/model could not be downloaded: " in fetch(
            hub.url(""), tmp_path
        )
    assert len(hub.requests) == 1
