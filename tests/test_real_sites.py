"""The directories of real sites stay as good as docs/quality.md says."""

import json

import pytest

from benchmarks import quality

pytestmark = pytest.mark.skipif(not (quality.SHARED / "sites").is_dir(), reason="the real sites are not in ../shared")

# topic_f1 by method, as reached and rounded down.
FLOORS = {
    "conferences": {"purpose": 0.96, "purpose, no vocabulary": 0.77, "anchor": 0.47},
    "labs": {"purpose": 0.90, "purpose, no vocabulary": 0.73, "anchor": 0.49},
    "projects": {"purpose": 0.85, "purpose, no vocabulary": 0.61, "anchor": 0.40},
    "ja-labs": {"purpose": 0.87, "purpose, no vocabulary": 0.66, "anchor": 0.39},
    "charities": {"purpose": 0.96},
    "student-societies": {"purpose": 0.92},
    "mixed-labs": {"purpose": 0.91},
    "de-communities": {"purpose": 0.86},
    "teams": {"purpose": 0.91},
    "courses": {"purpose": 0.73},
    "sports-clubs": {"purpose": 0.84},
    "ja-events": {"purpose": 0.72},
}


@pytest.mark.parametrize("group", quality.GROUPS)
def test_crawl_build_and_score(group, tmp_path):
    store = quality.crawl_group(group, tmp_path)
    assert [site for site in quality.coverage(group, store) if not site.holds] == []

    published = json.loads((tmp_path / "site/directory.json").read_bytes())
    default = quality.score(group, published)
    reached = {"purpose": default["topic_f1"]}
    for method in FLOORS[group].keys() - reached.keys():
        reached[method] = quality.score(group, quality.build(store, quality.METHODS[method]))["topic_f1"]
    assert {method: f1 for method, f1 in reached.items() if f1 < FLOORS[group][method]} == {}
    # One folder is a large share of a small group's few.
    is_large = group in quality.FIRST_GROUPS
    assert default["names"] >= (0.99 if is_large else 0.8)
    assert default["parents"] >= (0.96 if is_large else 0.65)
    assert 5 <= default["top_folders"] <= 14
    assert default["placements_per_page"] <= 1.15
    sure = [is_right for confidence, is_right in quality.judged_entries(group, published) if confidence >= 0.8]
    assert sum(sure) >= 0.9 * len(sure) > 0
