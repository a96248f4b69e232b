"""`--embeddings`, with the real model where it has been downloaded. No test asks the hub."""

import subprocess
import sys

import numpy as np
import pytest

from tests.purpose.sites import directory, flat, store_of, titles
from tests.support import missing, need_module
from webdir.errors import WebdirError
from webdir.options import Options

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def model():
    """The model's folder."""
    need_module("tokenizers")
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(Options().embedding_model, "model.safetensors")
    if not isinstance(found, str):
        missing("the sentence model has not been downloaded: run any build with --embeddings once")
    return found.removesuffix("model.safetensors")


def test_translations_lie_close_and_a_second_build_needs_no_model(model, tmp_path, monkeypatch):
    from webdir.text import embeddings

    texts = ["Publications", "Yayınlar", "Contact us", "お問い合わせ", "A label that is much longer than the rest " * 9]
    vectors = embeddings.Embeddings(model, tmp_path)(texts)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=0.01)
    assert (vectors @ vectors.T).argsort()[:4, -2].tolist() == [1, 0, 3, 2]

    monkeypatch.setattr(embeddings, "SentenceModel", None)
    assert (embeddings.Embeddings(model, tmp_path)(texts[::-1]) == vectors[::-1]).all()


def test_a_damaged_cache_only_costs_time(model, tmp_path):
    from webdir.text.embeddings import Embeddings

    first = Embeddings(model, tmp_path)(["News"])
    for file in tmp_path.iterdir():
        file.write_text("not a database")
    assert (Embeddings(model, tmp_path)(["News"]) == first).all()


def test_sites_in_languages_that_the_vocabulary_lacks_meet_by_meaning(model, tmp_path):
    sites = flat("Yhteystiedot", "Uutiset", lang="fi"), flat("İletişim", "Haberler", lang="tr"), flat("Contact", "News")
    assert directory(tmp_path, *sites) == {}
    folders = directory(tmp_path, *sites, embeddings=True, embedding_model=model, cache=tmp_path / "cache")
    [news] = [folder.name for folder in folders.values() if folder.id == "news"]
    assert titles(folders, news) == ["Uutiset", "Haberler", "News"]


def test_a_folder_that_is_no_model_gets_one_line(tmp_path):
    need_module("tokenizers")
    with pytest.raises(WebdirError, match=r"has no config\.json"):
        directory(tmp_path, flat("News"), embeddings=True, embedding_model=str(tmp_path))


def test_a_build_without_the_flag_loads_none_of_it(tmp_path):
    store = store_of(tmp_path, flat("News", "Contact"), flat("News", "Contact"))
    script = (
        "import sys; from webdir.cli import main;"
        f"main(['build', {str(store)!r}, '--output', 'site'], standalone_mode=False);"
        "sys.exit(any(name in sys.modules for name in ('huggingface_hub', 'tokenizers', 'sklearn')))"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 0
    assert (tmp_path / "site/directory.json").exists()
