import os
from dataclasses import replace

from pim.library import learning
from tests.server import Server


def test_the_encoder_is_asked_for_through_the_users_proxy(library):
    before = dict(os.environ)
    with Server() as proxy:
        library.settings = replace(library.settings, encoder="nobody/nothing", proxy=proxy.url(""))
        assert learning.fetch_encoder(library)
    assert proxy.paths[0] == "huggingface.co:443"
    assert os.environ.get("https_proxy") == before.get("https_proxy")
