"""The trained scorer and its features."""

import json
from importlib.resources import files

import numpy as np
import pytest

from tests.purpose.sites import directory, flat, titles
from tests.support import write_store
from tests.support.summaries import summaries
from webdir.directory.purpose.features import Features, _best_other
from webdir.directory.purpose.scorer import Scorer


def features(**given):
    return Features(**dict.fromkeys(Features._fields, np.zeros(3)) | {k: np.array(v) for k, v in given.items()})


def test_the_weights_were_trained_on_todays_features():
    weights = json.loads(files("webdir.directory.purpose").joinpath("weights.json").read_bytes())
    assert tuple(weights["features"]) == Features._fields


def test_the_leaves_of_the_trees_add_up():
    deep = {"features": [0, 1, 1], "thresholds": [0.5, 2, 4], "leaves": [-2, -1, 0, 1]}
    constant = {"features": [0, 0, 0], "thresholds": [0, 0, 0], "leaves": [0.5] * 4}
    scorer = Scorer({"features": ["named", "cues"], "bias": -0.5, "trees": [deep, constant]})
    chances = scorer.chances(features(named=[0.5, 0.9, 0.9], cues=[3, 3, 5]))
    assert np.log(chances / (1 - chances)) == pytest.approx([-1, 0, 1], abs=1e-5)


def test_each_cell_is_set_against_the_best_of_the_others():
    assert _best_other(np.array([[3, 1], [2, 1], [1, 0]])).tolist() == [[2, 1], [3, 1], [3, 1]]


def test_a_shared_word_does_not_file_a_page(tmp_path):
    course = ("Syllabus", "Lectures", "Assignments")
    folders = directory(tmp_path, flat(*course, "Milestone #1"), *[flat(*course, "History")] * 3)
    assert titles(folders, "History") == ["History"] * 3
    [history] = [folder for folder in folders.values() if folder.id == "history"]
    assert [entry.title for entry in history.candidates] == ["Milestone #1"]


def test_one_sites_label_is_no_name_of_the_folder(tmp_path):
    folders = directory(tmp_path, flat("News", "Quokka Awards"), *[flat("News", "Best Awards")] * 2)
    [awards] = [folder for folder in folders.values() if folder.id == "awards"]
    assert "Quokka Awards" in [entry.title for entry in awards.entries]
    assert [name for name in awards.synonyms if name.endswith(("Quokka Awards", "Best Awards"))] == ["Best Awards"]


def test_sites_with_nothing_to_file_give_no_folder(tmp_path):
    assert directory(tmp_path, flat(), flat(), flat("News")) == {}
    assert directory(tmp_path, flat("Zither"), flat("Quokka"), vocabulary=False) == {}


def test_a_name_in_the_site_list_does_not_reach_the_method(tmp_path):
    def seen(folder, names):
        sites = dict.fromkeys(["http://a.test/", "http://b.test/"], flat("Kite Shop", "News", "Contact"))
        found = summaries(write_store(tmp_path / folder / "crawl.sqlite", sites, names=names))
        return [site.sections.own_words for site in found]

    assert seen("plain", {}) == seen("named", {"http://a.test/": "Kite News"})
