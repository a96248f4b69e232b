"""Small cases, worked out by hand from the paper's equations."""

from fractions import Fraction

import pytest

from webdir.directory.anchor.clusters import cluster_pairs
from webdir.directory.anchor.crowds import CROWD
from webdir.directory.anchor.hierarchy import integrate
from webdir.directory.anchor.similarity import ONE, Similarities
from webdir.directory.shared_name import directory_name


def label(text):
    """A page whose anchors are separated by `|`, and their nouns by spaces."""
    return frozenset(frozenset(anchor.split()) for anchor in text.split("|") if anchor)


def clustered(*pairs, alpha=0.5, linkage="complete"):
    """The clusters of pairs written "super > sub", as lists of their places."""
    labels = [label(page.strip()) for pair in pairs for page in pair.split(">")]
    found = cluster_pairs([(2 * n, 2 * n + 1) for n in range(len(pairs))], labels, alpha, linkage)
    return [[sup // 2 for sup, _ in cluster] for cluster in found]


def integrated(*pairs, beta=0.6):
    """The paths to the leaves. A directory is written as its nouns, each as often as it occurs, and is one page."""
    pages = [page.split() for pair in pairs for page in pair.split(">")]
    frequencies = {n: {noun: nouns.count(noun) for noun in nouns} for n, nouns in enumerate(pages)}
    found = integrate([({2 * n}, {2 * n + 1}) for n in range(len(pairs))], frequencies, beta)

    def path(directory):
        return [*([] if directory.parent is None else path(found[directory.parent])), directory.pages]

    return [path(each) for n, each in enumerate(found) if all(other.parent != n for other in found)]


@pytest.mark.parametrize(
    ("one", "other", "dice"),
    [
        ("a", "a", 1),
        ("a b", "a", Fraction(2, 3)),
        ("a b", "a c", Fraction(2, 4)),
        ("a b c", "a b d e", Fraction(4, 7)),
        ("a b c d e f", "a b c d e g", Fraction(10, 12)),
        ("a b c d e f", "a g h i", Fraction(2, 10)),
        ("a b|c d e", "a f g|c d", Fraction(4, 5)),
        ("a|b", "a b", Fraction(2, 3)),
        ("a", "b", 0),
        ("", "a", 0),
    ],
)
def test_pages_are_as_similar_as_their_closest_anchors(one, other, dice):
    assert Similarities([label(one), label(other)], 0).to(0).get(1, 0) == dice * ONE


@pytest.mark.parametrize(
    ("pairs", "options", "clusters"),
    [
        (["h > a", "h > a b"], {}, [[0, 1]]),
        (["h > a b", "h > a c"], {}, [[0], [1]]),  # 2/4 does not exceed 0.5
        (["h > a b", "h > a c"], {"alpha": 0.49}, [[0, 1]]),
        (["h > a", "g > a"], {}, [[0], [1]]),  # both sides must be similar
        (["h > a", "h > a"], {"alpha": 1}, [[0], [1]]),
        ([" > a", " > a", "h > "], {}, []),  # a page without nouns is similar to nothing
        # 1 and 2 (4/5) go before 0 and 1 (2/3). Then 0 and 2 (2/4) decide, or with `max`, 0 and 1.
        (["h > a", "h > a b", "h > a b c"], {}, [[0], [1, 2]]),
        (["h > a", "h > a b", "h > a b c"], {"linkage": "max"}, [[0, 1, 2]]),
        # The average decides: (4/5 + 4/5)/2 for 0 and 1, against (1 + 2/3)/2 for 1 and 2.
        (["g h i > a b c", "g h > a b", "g h > a"], {}, [[0], [1, 2]]),
        (["h > a b", "h > a", "h > a c"], {}, [[0, 1], [2]]),  # a tie goes by URL order
        # With `max`, one member may answer for the super-page and another for the sub-page.
        (["h|g > a", "h > a|b", "g > b"], {"linkage": "max"}, [[0, 1, 2]]),
    ],
)
def test_clusters(pairs, options, clusters):
    assert clustered(*pairs, **options) == clusters


@pytest.mark.parametrize(
    ("pairs", "paths"),
    [
        (["h > a", "h > b"], [[{0, 2}, {1}], [{0, 2}, {3}]]),  # figure 4(a)
        (["h > a", "a > b"], [[{0}, {1, 2}, {3}]]),  # figure 4(b)
        (["h > a", "g > a"], [[{0}, {1}], [{2}, {3}]]),  # never sub with sub
        (["h > a", "h g > b"], [[{0, 2}, {1}], [{0, 2}, {3}]]),  # 1/√2
        (["h > a", "h h h g g g g > b"], [[{0}, {1}], [{2}, {3}]]),  # 3/5 does not exceed 0.6
        (["h > a", "h h h h g g g > b"], [[{0, 2}, {1}], [{0, 2}, {3}]]),  # 4/5
        (["h > a c", "g > a", "a > b"], [[{0}, {1}], [{2}, {3, 4}, {5}]]),  # one parent, the more similar
        (["h > a c", "h > a", "a > b"], [[{0, 2}, {1, 3, 4}, {5}]]),  # two parents that are one by then
        (["a > b", "b > a c"], [[{0}, {1, 2}, {3}]]),  # no cycle
        (["a > a"], [[{0}, {1}]]),
        ([], []),
    ],
)
def test_integration(pairs, paths):
    assert integrated(*pairs) == paths


@pytest.mark.parametrize(
    ("anchors", "name"),
    [
        ({"Call for Papers": 1, "Papers": 1}, "Papers"),  # (1/3 + 1)/2 against (1 + 0)/2
        ({"Call for Papers": 2, "Papers": 1}, "Call for Papers"),  # (1 + 1 + 0)/3 against (1/3 + 1/3 + 1)/3
        ({"Second Call for Papers": 1, "Call for Papers 2027": 1}, "Call for Papers"),  # in no anchor by itself
        ({"Papers accepted": 1, "Accepted Papers": 2, "Papers": 1}, "Accepted Papers"),  # held in any order: 3 to 2.5
        ({"Sponsor": 1, "SPONSORS": 2}, "SPONSORS"),
        ({"Q&A (C++)": 1, "Help": 1}, "Q&A (C++)"),
        ({"博士課程の案内": 1, "博士課程（後期）": 1}, "博士課程"),
        ({"Webシステムの研究": 1, "Webシステム一覧": 1}, "Webシステム"),
    ],
)
def test_names(anchors, name):
    assert directory_name(anchors) == name


@pytest.mark.parametrize("linkage", ["complete", "max"])
@pytest.mark.parametrize("sub", ["seminar report w{}", "comment|w{}"])
def test_a_crowd_is_one_cluster(sub, linkage):
    crowd = ["news > " + sub.format(n) for n in range(10 * CROWD)]
    assert clustered(*crowd, "news > fee", linkage=linkage) == [list(range(len(crowd))), [len(crowd)]]


def test_many_anchors_that_share_too_little_are_no_crowd():
    pairs = [f"news > seminar report v{n} w{n}" for n in range(2 * CROWD)]
    assert clustered(*pairs) == [[n] for n in range(len(pairs))]


def test_a_crowd_of_super_directories_is_one():
    paths = integrated(*(f"home home home v{n} > w{n}" for n in range(2 * CROWD)))
    assert paths == [[set(range(0, 4 * CROWD, 2)), {2 * n + 1}] for n in range(2 * CROWD)]
