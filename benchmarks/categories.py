"""The cost of categorising, as ratios within one run. Exits with 1 if one is over its bar.

python -m benchmarks.categories [URLS.txt.xz]
"""

import lzma
import random
import string
import sys
import time
import tracemalloc
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from webdir.categories import Rule, RuleBase
from webdir.categories.rule import parse_rule
from webdir.categories.url_parts import parse_server

BULK = Path(__file__).resolve().parents[2] / "shared" / "urls" / "bulk.txt.xz"
CHUNK = 5_000
MORE_RULES = 100


def split_all(urls: Sequence[str]) -> None:
    for url in urls:
        try:  # noqa: SIM105 - `suppress` would slow the yardstick and so flatter the ratio.
            urlsplit(url)
        except ValueError:
            pass


def categorizer(rulebase: RuleBase) -> Callable[[Sequence[str]], object]:
    return lambda urls: deque(map(rulebase.categorize, urls), maxlen=0)


def seconds_each(loops: Sequence[Callable[[Sequence[str]], object]], urls: Sequence[str]) -> list[float]:
    """The loops take turns on chunks, so that a busy machine slows them alike."""
    totals = [0.0] * len(loops)
    for start in range(0, len(urls), CHUNK):
        for position, loop in enumerate(loops):
            parse_server.cache_clear()  # Or a later loop would gain from an earlier one's work.
            began = time.process_time()
            loop(urls[start : start + CHUNK])
            totals[position] += time.process_time() - began
    return totals


def invented_rules(count: int) -> list[Rule]:
    """Rules on random hosts, words and wildcards, as a very large rule base would have."""
    chance = random.Random(0)
    shapes = (("host", "{}.com"), ("directory", "{}"), ("name_term", "{}"), ("term", "{}"), ("domain", "*{}*"))
    rules = []
    for number in range(count):
        key, shape = chance.choice(shapes)
        word = "".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 9)))
        table = {"if": {key: shape.format(word), "suffix": "com"}, "then": {"bibliographic": "article"}}
        rules.append(parse_rule(f"invented-{number}", table, "benchmark"))
    return [rule for rule in rules if rule]


def memory_growth(urls: Sequence[str]) -> float:
    """The peak after all the URLs, over that after a quarter of them."""
    tracemalloc.start()
    categorize = categorizer(RuleBase.load())
    categorize(urls[: len(urls) // 4])
    _, early = tracemalloc.get_traced_memory()
    categorize(urls[len(urls) // 4 :])
    _, late = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return late / early


def main(path: Path) -> bool:
    urls = lzma.decompress(path.read_bytes()).decode().split()
    shipped = RuleBase.load()
    bare, usual = seconds_each([split_all, categorizer(shipped)], urls)
    sample = urls[::3]
    large = RuleBase([*shipped.rules, *invented_rules((MORE_RULES - 1) * len(shipped.rules))])
    few, many = seconds_each([categorizer(shipped), categorizer(large)], sample)
    print(f"{len(urls):,} URLs, {len(shipped.rules)} rules, {1e6 * usual / len(urls):.0f} µs a URL")
    ratios = {
        "time, over a bare urlsplit loop": (usual / bare, 10),
        f"time with {MORE_RULES} times the rules": (many / few, 2),
        "peak memory with 4 times the URLs": (memory_growth(sample), 1.2),
    }
    for name, (ratio, bar) in ratios.items():
        print(f"{name:36}{ratio:6.2f}  (at most {bar})")
    return all(ratio <= bar for ratio, bar in ratios.values())


if __name__ == "__main__":
    source = Path(sys.argv[1]) if sys.argv[1:] else BULK
    if not source.is_file():
        sys.exit(f"There is no list of URLs at {source}.")
    sys.exit(not main(source))
