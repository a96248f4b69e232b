"""The directories of real sites stay as good as docs/quality.md says."""

import pytest

from benchmarks import quality

pytestmark = pytest.mark.skipif(not (quality.SHARED / "sites").is_dir(), reason="the real sites are not in ../shared")

# topic_f1 by method, as reached and rounded down.
FLOORS = {
    "conferences": {"purpose": 0.97, "purpose, no vocabulary": 0.81, "anchor": 0.47},
    "labs": {"purpose": 0.90, "purpose, no vocabulary": 0.77, "anchor": 0.49},
    "projects": {"purpose": 0.86, "purpose, no vocabulary": 0.65, "anchor": 0.40},
    "ja-labs": {"purpose": 0.92, "purpose, no vocabulary": 0.70, "anchor": 0.39},
}


@pytest.mark.parametrize("group", quality.GROUPS)
def test_crawl_build_and_score(group, tmp_path):
    store = quality.crawl_group(group, tmp_path)
    assert [site for site in quality.coverage(group, store) if not site.holds] == []

    scores = {method: quality.score(group, quality.build(store, flags)) for method, flags in quality.METHODS.items()}
    reached = {method: score["topic_f1"] for method, score in scores.items()}
    assert {method: f1 for method, f1 in reached.items() if f1 < FLOORS[group][method]} == {}
    default = scores["purpose"]
    assert default["names"] >= 0.99
    assert default["parents"] >= 0.96
    assert 5 <= default["top_folders"] <= 14
    assert default["placements_per_page"] <= 1.15
