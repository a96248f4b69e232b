import pytest

from tests.advice.model import Workplace, sites


@pytest.fixture
def place(tmp_path):
    """With three small sites in its store."""
    place = Workplace(tmp_path)
    place.crawl(sites())
    return place
