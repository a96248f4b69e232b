import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webdir.categories import RuleBase
from webdir.categories.facts import MEASURES
from webdir.categories.rule import KEYS, parse_rule
from webdir.errors import WebdirError

THEN = 'then.bibliographic = "dataset/mine"'


@pytest.mark.parametrize(
    ("tests", "match", "miss"),
    [
        ('if.host = "https://www.Example.org/"', "a.example.org/x", "notexample.org/x"),
        ('if.domain = "*lab*"', "biolabs.de/x", "lab.example.de/x"),
        ('if.domain = "uni-*"', "uni-a.de/x", "muni-a.de/x"),
        ('if.subdomain = "data"', "open-data.a.de/x", "data.de/x"),
        ('if.suffix = "ac.*"', "a.ac.jp/x", "a.ac/x"),
        ('if.name = "Über uns"', "a.de/en/UberUns/index.html", "a.de/uber-uns/x"),
        ('if.parent = "b"', "a.de/b/x", "a.de/b/c/x"),
        ('if.directory = "b"', "a.de/b/c/x", "a.de/c/b/"),
        ('if.step = "b"', "a.de/b/", "a.de/b-c/"),
        ('if.term = "yellow pages"', "a.de/the_YellowPages/x", "a.de/yellow/pages"),
        ('if.term = "研究業績"', "a.jp/私の研究業績", "a.jp/研究"),
        ('if.name_start = "how to"', "a.de/how-to-x", "a.de/x-how-to"),
        ('if.name_end = "lab"', "a.de/x-lab", "a.de/lab-x"),
        ('if = [{ term = "a" }, { term = "b" }]', "a.de/a/b", "a.de/a/c"),
        ('if.query = "mode=raw"', "a.de/x?Mode=RAW", "a.de/x?mode=1"),
        ('if.extension = ".PS"', "a.de/x.ps.gz", "a.de/x.gz"),
        ('if.owner = "tilde"\nunless.name = "x"\nunless.depth = 2', "a.de/~b/y", "a.de/~b/x"),
        ('if.directory_concept = "date"', "a.de/2024/05/x", "a.de/2024/05/"),
        ('if.sphere = "academic"', "a.edu/x", "a.com/x"),
        ("if.depth = { min = 2, max = 3 }", "a.de/b/c", "a.de/b"),
        (r"if.path = '/v\d+$'", "a.de/V2", "a.de/v2/x"),
        ('if.listed_in = "swot"', "cuni.cz/x", "example.cz/x"),
    ],
)
def test_conditions(tests, match, miss, write, rulebase):
    path = write("mine.toml", f"[rule.mine]\n{tests}\n{THEN}")
    mine = RuleBase.load([path])
    found = mine.categorize(match)
    assert (found.bibliographic, found.waterfall) == ("dataset/mine", "dataset/mine")
    assert (found.rule("bibliographic").name, found.rule("bibliographic").file) == ("mine", path)
    assert mine.categorize(miss).as_dict() == rulebase.categorize(miss).as_dict()


@pytest.mark.parametrize(
    ("tests", "known"),
    [
        ('if.title = "raw data"', {"title": "The Raw Data"}),
        ('if.snippet = "rows"', {"snippet": "9 rows"}),
        ('if.symbol = "$"', {"snippet": "$9"}),
        ("if.symbol_percent = { min = 20 }", {"title": "$$$ now"}),
        ("if.size = { max = 100 }", {"size": 99}),
    ],
)
def test_conditions_on_what_the_caller_knows(tests, known, write):
    mine = RuleBase.load([write("mine.toml", f"[rule.mine]\n{tests}\n{THEN}")])
    assert mine.categorize("a.de/x", **known).bibliographic == "dataset/mine"
    assert mine.categorize("a.de/x").bibliographic is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[rule.commercial-suffix]\nenabled = false", None),
        ('[rule.commercial-suffix]\nif.suffix = "biz"\nthen.sphere = "commercial"', None),
        ('[rule.mine]\nif.host = "a.com"\nthen.sphere = "none"', None),
        ('[rule.mine]\nif.host = "a.com"\nthen.sphere = "private"\nsalience = 1', "commercial"),
        ('\ufeffformat = 1\r\n[rule.mine]\r\nif.host = "a.com"\r\nthen.sphere = "Private"', "private"),
    ],
)
def test_overriding(text, expected, write):
    assert RuleBase.load([write("mine.toml", text)]).categorize("a.com/x").sphere == expected


def test_of_equal_rules_the_later_file_wins(write):
    paths = [
        write(f"{name}.toml", f'[rule.{name}]\nif.name = "x"\nthen.sphere = "{name}"')
        for name in ("private", "academic")
    ]
    assert RuleBase.load(paths).categorize("a.de/x").sphere == "academic"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (THEN, "needs a condition"),
        ('if.name = "x"', "needs one conclusion"),
        (f'if.name = "x"\n{THEN}\nthen.sphere = "private"', "needs one conclusion"),
        (f'if.directry = "x"\n{THEN}', "did you mean 'directory'"),
        (f"if.name = []\n{THEN}", "empty list"),
        (f"if.name = 404\n{THEN}", "must be text"),
        (f'if.name = "*"\n{THEN}', "has no letters"),
        (f'if.term = "cs101"\n{THEN}', "terms have no digits"),
        (f'if.term = "a b c d"\n{THEN}', "more than 3 words"),
        (f'if.domain = "a.com"\n{THEN}', "use host"),
        (f'if.host = "a.com/b"\n{THEN}', "host name alone"),
        (f'if.concept = "day"\n{THEN}', "is not one of date"),
        (f'if.path = "("\n{THEN}', "not a regular expression"),
        (f"if.depth = {{ min = 3, max = 1 }}\n{THEN}", "above its max"),
        (f'if.name = "x"\n{THEN}\nsalience = "high"', "whole number"),
        ('if.name = "x"\nthen.sphere = "article"', "no sphere category"),
        ('if.technological = "form"\nthen.sphere = "private"', "not yet known"),
    ],
)
def test_a_bad_rule_is_named_with_its_file(body, message, write):
    with pytest.raises(WebdirError, match=f"^mine.toml: rule 'odd'.*{message}"):
        RuleBase.load([write("mine.toml", f"[rule.odd]\n{body}")])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "has format 2"),
        ("[rule", "not valid TOML"),
        ("[[rule]]", "rule.my-name"),
        ("[rules.a]", "'rule'"),
    ],
)
def test_a_bad_file_is_named(text, message, write):
    with pytest.raises(WebdirError, match=f"^mine.toml.*{message}"):
        RuleBase.load([write("mine.toml", text)])


words = st.text(max_size=8) | st.sampled_from(["a", "*a*", "date", "tilde", "a.org", "form", "$"])
values = st.recursive(
    words | st.integers(-2, 9) | st.booleans() | st.floats(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["min", "max"]), inner),
    max_leaves=3,
)
tests = st.dictionaries(st.sampled_from([*KEYS, *MEASURES, "path"]), words | values, min_size=1, max_size=2)


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@pytest.mark.filterwarnings("ignore::FutureWarning")
@given(st.fixed_dictionaries({"if": tests}, optional={"unless": tests | values, "salience": values}))
@pytest.mark.slow
def test_any_rule_is_refused_by_name_or_runs(table):
    try:
        rule = parse_rule("odd", table | {"then": {"bibliographic": "job"}}, "mine.toml")
    except WebdirError as error:
        assert str(error).startswith("mine.toml: rule 'odd'")
    else:
        assert RuleBase([rule]).categorize("a.org/~a/a?a", title="a $", size=1).rules in ((), (rule,))


def test_switching_off_a_misspelt_rule_is_refused(webdir, write):
    result = webdir("categorize", "a.com/", "--rules", write("off.toml", "[rule.comercial-suffix]\nenabled = false"))
    assert result.exit_code == 1
    assert "off.toml: rule 'comercial-suffix'" in result.stderr and "did you mean 'commercial-suffix'" in result.stderr
