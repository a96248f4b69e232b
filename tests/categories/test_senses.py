from pathlib import Path

import pytest

from webdir.categories import RuleBase
from webdir.categories.rule import parse_rule
from webdir.urltools.senses.examples import Example, ExampleFile
from webdir.urltools.senses.induction import Case, induce
from webdir.urltools.senses.learning import learn
from webdir.urltools.senses.predicates import Predicate, describe

URLS = "a.de/mag/1\nb.de/the-mag\nc.de/magic\nd.de/OldMag\n"
MAPS = ("--map", "magazine=article/magazine", "--map", "magnet=none")


def labels(path="mag.jsonl"):
    return [example.labels for example in ExampleFile(Path(path), pytest.fail).examples.values()]


@pytest.fixture
def collected(webdir):
    assert "Added 3" in webdir("senses", "collect", "mag", "-", "--senses", "magazine, magnet", stdin=URLS).stdout


@pytest.fixture
def labelled(webdir):
    rows = ["url,sense_ann,sense_bob"]
    for site in "abcdefghij":
        rows += [
            f"{site}.de/mag/12,magazine,magazine",
            f"{site}.de/strong-mag,magnet,magnet",
            f"{site}.de/mag,magnet,?",
        ]
    webdir("senses", "collect", "mag", "-", stdin="\n".join(rows))


def test_collecting_again_adds_only_what_is_new_within_the_limits(webdir, collected):
    more = URLS + "a.de/mag/2\na.de/mag/3\ne.de/mag\nf.de/mag\n"
    webdir("senses", "collect", "mag", "-", "--per-site", "2", "--limit", "5", stdin=more)
    assert list(ExampleFile(Path("mag.jsonl"), pytest.fail).examples)[3:] == ["a.de/mag/2", "e.de/mag"]


@pytest.mark.parametrize("column", ["sense_ann", "Sense Ann", "sense-ann"])
def test_a_column_of_labels(webdir, column):
    webdir("senses", "collect", "mag", "-", stdin=f"url,{column},senseless\na.de/mag,Magnet,x\n")
    assert labels() == [{"ann": "magnet"}]


def test_an_example_needs_only_its_url(write):
    write("mag.jsonl", '{"format": 1, "term": "mag"}\n{"url": "a.de/mag", "title": null}\n')
    assert labels() == [{}]


def test_people_label_in_turns_and_resume(webdir, collected):
    webdir("senses", "label", "mag.jsonl", "--as", "Ann", stdin="2\nb\nwhat\n1\nq\n")
    webdir("senses", "label", "mag.jsonl", "--as", "bob", stdin="magnet\n?\n")
    resumed = webdir("senses", "label", "mag.jsonl", "--as", "ann", stdin="2\n2\n")
    assert "[2/3]" in resumed.stdout and "ann has labelled 3 of 3" in resumed.stdout
    assert labels() == [{"ann": "magazine", "bob": "magnet"}, {"ann": "magnet", "bob": "?"}, {"ann": "magnet"}]


def test_copies_merge_end_to_end_and_a_torn_line_costs_only_itself(webdir, write, collected):
    write("copy.jsonl", Path("mag.jsonl").read_text() + '{"url": "a.de/ma')
    webdir("senses", "label", "mag.jsonl", "--as", "ann", stdin="1\n")
    assert "is damaged" in webdir("senses", "label", "copy.jsonl", "--as", "bob", stdin="2\n").stderr
    write("both.jsonl", Path("mag.jsonl").read_text() + Path("copy.jsonl").read_text())
    merged = ExampleFile(Path("both.jsonl"), lambda problem: None)
    assert merged.examples["a.de/mag/1"].labels == {"ann": "magazine", "bob": "magnet"}


@pytest.mark.parametrize(
    ("votes", "sense"), [("a", "a"), ("aab", "a"), ("ab", None), ("a?", None), ("??", None), ("", None)]
)
def test_agreement(votes, sense):
    assert Example("a.de", labels=dict(enumerate(votes))).sense == sense


@pytest.mark.parametrize(("options", "typed"), [(MAPS, ""), ((), "wrong\narticle/magazine\nnone\n")])
def test_learned_rules_load_and_answer(webdir, labelled, options, typed):
    result = webdir("senses", "learn", "mag.jsonl", "-o", "mag.toml", *options, stdin=typed)
    assert "agree on 20 of the 30" in result.stdout and "Accuracy 1.00, macro-F1 1.00" in result.stdout
    rulebase = RuleBase.load(["mag.toml"])
    answers = [rulebase.categorize(url).bibliographic for url in ("z.de/mag/77", "z.de/strong-mag", "z.de/other/77")]
    assert answers == ["article/magazine", None, None]


def test_what_holds_only_within_sites_earns_no_credit():
    cases = [Case(frozenset({Predicate("name", f"w{site}")}), "ab"[site % 2], str(site)) for site in range(10)] * 5
    learned = learn(cases)
    assert (learned.theory.clauses, learned.scores.accuracy <= 0.5) == ([], True)


def test_many_pages_of_one_site_do_not_outvote_many_sites():
    word = frozenset({Predicate("name", "w")})
    cases = [Case(word, "a", f"a{site}") for site in range(6)] + [Case(word, "b", "large")] * 30
    cases += [Case(frozenset(), "b", f"b{site}") for site in range(6)]
    assert induce(cases).sense_of(word) == "a"


def test_every_predicate_means_the_same_as_a_rule(rulebase):
    example = Example("www-x.cs.example.ac.uk/~a/2024/05/Old-Mag-12/研究の一覧.ps.gz?Id=1", "Mag: $5", "Big news", 9000)
    predicates = describe(example, "mag", rulebase, "bibliographic")
    assert {"term", "name_end", "parent", "path", "title", "size", "symbol", "sphere"} <= {key for key, _ in predicates}
    earlier = [rule for rule in rulebase.rules if rule.dimension != "bibliographic"]
    for key, value in predicates:
        table = {"if": {key: {"min": value} if isinstance(value, int) else value}, "then": {"bibliographic": "job"}}
        rules = RuleBase([*(earlier if key in ("sphere", "technological") else ()), parse_rule("a", table, "")])
        found = rules.categorize(example.url, title=example.title, snippet=example.snippet, size=example.size)
        assert found.bibliographic == "job", (key, value)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (("collect", "art", "urls.txt", "-o", "mag.jsonl"), "holds examples of 'mag'"),
        (("collect", "art", "urls.txt", "-o", "urls.txt"), "not a file of examples"),
        (("collect", "a1", "urls.txt"), "terms have no digits"),
        (("learn", "newer.jsonl"), "has format 2"),
        (("learn", "mag.jsonl"), "add labels"),
        (("learn", "mag.jsonl", "--map", "magnet=metal"), "not a category"),
        (("learn", "mag.jsonl", "--map", "metal=none"), "one of magazine, magnet"),
        (("learn", "mag.jsonl", "-o", "urls.txt"), "already exists"),
        (("learn", "mag.jsonl", "-o", "mag.jsonl", "--force"), "already exists"),
    ],
)
def test_refusals_lose_nothing(webdir, write, collected, arguments, error):
    write("urls.txt", URLS)
    write("newer.jsonl", '{"format": 2}')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = webdir("senses", *arguments)
    assert (result.exit_code, error in result.stderr) == (1, True), result.output
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
