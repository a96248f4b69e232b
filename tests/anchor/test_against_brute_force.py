"""Few nouns and few pages, so that ties, chains and refused integrations are common."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.anchor import brute_force
from webdir.directory.anchor.clusters import cluster_pairs
from webdir.directory.anchor.hierarchy import integrate
from webdir.directory.anchor.similarity import ONE, Similarities
from webdir.directory.shared_name import directory_name

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

PAGES = 10
NOUNS = st.sampled_from(["oak", "elm", "fir", "yew", "ash"])
page = st.integers(0, PAGES - 1)
labels = st.lists(st.frozensets(st.frozensets(NOUNS, min_size=1), max_size=2), min_size=PAGES, max_size=PAGES)
frequencies = st.lists(
    st.dictionaries(NOUNS, st.integers(1, 4), min_size=1, max_size=2), min_size=PAGES, max_size=PAGES
)
directory = st.sets(page, min_size=1, max_size=2)
thresholds = st.sampled_from([Fraction(n, 10) for n in (5, 6, 0, 3, 8, 10)])


@seeded
@given(st.lists(st.frozensets(st.sampled_from("abcdefghijk"), min_size=1), min_size=6, max_size=12), thresholds)
def test_no_similar_anchors_are_missed(anchors, alpha):
    labels = [frozenset([anchor]) for anchor in anchors]
    similarities = Similarities(labels, float(alpha))
    for number, label in enumerate(labels):
        every = [brute_force.page_similarity(label, other) for other in labels]
        assert similarities.to(number) == {other: dice * ONE for other, dice in enumerate(every) if dice > alpha}


@seeded
@given(
    st.sets(st.tuples(page, page), min_size=4, max_size=16), labels, thresholds, st.sampled_from(["complete", "max"])
)
def test_clusters(pairs, labels, alpha, linkage):
    pairs = sorted(pairs)
    assert cluster_pairs(pairs, labels, float(alpha), linkage) == brute_force.clusters(pairs, labels, alpha, linkage)


@seeded
@given(st.lists(st.tuples(directory, directory), min_size=2, max_size=8), frequencies, thresholds)
def test_hierarchy(directory_pairs, frequencies, beta):
    found = integrate(directory_pairs, dict(enumerate(frequencies)), float(beta))

    def path(directory):
        return [*([] if directory.parent is None else path(found[directory.parent])), sorted(directory.pages)]

    assert sorted(map(path, found)) == brute_force.hierarchy(directory_pairs, frequencies, beta)


@seeded
@given(
    st.dictionaries(st.lists(NOUNS, min_size=1, max_size=6).map(" ".join), st.integers(1, 3), min_size=1, max_size=6)
)
def test_names(anchors):
    assert directory_name(anchors) == brute_force.name(anchors)
