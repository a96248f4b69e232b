import csv
import gzip
import io
import json
import subprocess
import sys

import pytest
from parsel import Selector

from tests.support import write_store
from webdir.text.cells import safe_cell
from webdir.urltools import hits_page
from webdir.urltools.hits import sources

A, B = "https://example.edu/people/", "example.com/login"
HITS = [{"url": A, "title": "Über, uns"}, {"url": B, "title": "In"}]
CSV = f'url,title\n{A},"Über, uns"\n{B},In\n'
JSONL = "".join(json.dumps(hit) + "\n" for hit in HITS)
MIXED = f"{A}\nexample.com/x\nexample.de/a.zip\nexample.de/x\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.csv", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CSV.replace("\n", "\r").encode("utf-16")),
        ("a.csv", CSV.removeprefix("url,title\n")),
        ("a.csv", f"My hits\n\nTitle; Link ;\nÜber, uns;{A};\n;;\nIn;{B};\n"),
        ("a.csv", CSV.replace("url,title", "Result URL,page_title")),
        ("a.csv", f"Hits by URL;;\nPořadí;Adresa;Název\n1;{A};Über, uns\n2;{B};In\n"),
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)),
        ("a.tsv", f'URL\tTitle\n{A}\t"Über,\nuns"\nurl\ttitle\n{B}\tIn\n'),
        ("a.txt", f"# mine\n{A}\tÜber, uns\n\n  {B}\tIn  # second\n"),
        ("a.jsonl", JSONL),
        ("a.json", json.dumps(HITS)),
        ("a.json", f"```json\n{json.dumps(HITS, indent=1)}\n```\n"),
        ("a.json", json.dumps({"query": "x", "results": HITS, "infoboxes": []})),
        ("a.json", json.dumps({"web": {"results": HITS}}, indent=2)),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_formats(webdir, write, name, content):
    result = webdir("categorize", write(name, content), "--format", "jsonl")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert ([{"url": line["url"], "title": line["title"]} for line in lines], result.stderr) == (HITS, "")


def test_a_record(records):
    reply = {"results": [{"url": B, "title": "In", "content": "Sign in", "size": "3K", "engine": "x"}]}
    assert records("categorize", "-", stdin=json.dumps(reply)) == [
        {
            "url": B,
            "bibliographic": None,
            "sphere": "commercial",
            "technological": "form",
            "waterfall": "commercial",
            "rules": {"sphere": "commercial-suffix", "technological": "form-name"},
            "title": "In",
            "snippet": "Sign in",
            "size": 3072,
        }
    ]


@pytest.mark.parametrize(
    ("cell", "size"), [("3072", 3072), ("3,072", 3072), ("3072.0", 3072), ("3.072E+03", 3072), ("n/a", None)]
)
def test_sizes(records, cell, size):
    assert records("categorize", "-", stdin=f"url\tsize\n{A}\t{cell}\n")[0].get("size") == size


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (f"{A}\nno url here\n{B}\n", "line 2: not a web address"),
        (f"{A}\nexample.org/{'a' * 9000}\n{B}\n", "line 2: a URL is longer"),
        (json.dumps([A, "example.org/\ud800", B]), "hit 2: not Unicode text"),
        (f'url,title\n{A},a\nexample.org,"open\n{B},b\n', "line 3: not valid CSV"),
        (f"url,title\n{A},a\nexample.org/a,b,c\n{B},b\n", "line 3: more cells"),
        (f"url,title\n{A},a\n,lost\n{B},b\n", "line 3: no URL"),
        ('{"url": \n' + JSONL, "line 1: not valid JSON"),
        (json.dumps([A, {"title": "lost"}, B]), "hit 2: no URL"),
    ],
    ids=range(8),
)
def test_a_bad_line_costs_only_itself(webdir, write, content, warning):
    result = webdir("categorize", write("hits", content), "--format", "csv")
    assert [row["url"] for row in csv.DictReader(io.StringIO(result.stdout))] == [A, B]
    assert result.exit_code == 0
    assert result.stderr.startswith(f"Warning: hits: {warning}") and result.stderr.count("\n") == 1


def test_csv_keeps_the_other_columns(webdir):
    table = f"=Query,Link,Category,Sphere\nai,{A},mine,old\n"
    assert webdir("categorize", "-", "--format", "csv", stdin=table).stdout.splitlines() == [
        "url,bibliographic,sphere,technological,title,snippet,'=query,category",
        f"{A},people-list,academic,,,,ai,mine",
    ]


@pytest.mark.parametrize("content", ["", "url,title\n", '{"results": []}'])
def test_a_file_without_hits_is_reported(webdir, write, content):
    result = webdir("categorize", write("hits", content))
    assert (result.exit_code, result.stderr) == (0, "Warning: hits holds no hits\n")


def test_quotes_in_a_plain_tsv_are_text(records):
    lines = records("categorize", "-", stdin=f'url\ttitle\n{A}\t"Open\n{B}\tA 12"\n')
    assert [line["title"] for line in lines] == ['"Open', 'A 12"']


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.csv", "page,title\nx,y\n", "needs a column named url"),
        ("a.csv", f"Rank,Page URL,Image URL\n1,{A},{B}\n", "needs a column named url"),
        ("a.json", '[\n{"url": }]', "a.json: line 2: not valid JSON"),
        ("a.json", "[" * 5 + '["' + "\n", "found no URL"),
        ("a.xlsx", b"PK\x03\x04", "save a spreadsheet as CSV"),
        ("a.xz", b"plain", "cannot read a.xz"),
        ("a.txt", "a" * 2000, "line 1 is longer than the limit"),
        ("a.html", "a" * 2000, "larger than the limit"),
        ("a.json", "[\n" + "1,\n" * 700, "write it as JSON Lines"),
    ],
    ids=range(9),
)
def test_refusals(webdir, write, monkeypatch, name, content, error):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 1000)
    result = webdir("categorize", write(name, content))
    assert result.exit_code == 1
    assert error in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("head", "options"),
    [
        ("", ["--base-url", "example.de/a/"]),
        ('<base href="https://example.de/a/">', []),
        ('<link rel="canonical" href="https://example.de/a/">', []),
        ("<!-- saved from url=(0021)https://example.de/a/ -->", []),
    ],
)
def test_a_saved_page(records, write, head, options):
    links = "".join(f'<li><a href="{href}">研究</a>' for href in ("1.ps", "2.ps", "x", "x", "mailto:a@example.de"))
    page = f'<html><meta charset="shift_jis">{head}<ul>{links}</ul>'.encode("shift_jis")
    lines = records("categorize", write("page.html", page), *options)
    assert [(line["url"], line["title"], line["bibliographic"]) for line in lines] == [
        (f"https://example.de/a/{name}", "研究", "paper") for name in ("1.ps", "2.ps", "x")
    ]
    assert lines[-1]["rules"] == {"bibliographic": "(its list)"}


def test_relative_links_without_an_address_are_reported(webdir):
    result = webdir("categorize", "-", stdin=f'<p><a href="x">x</a> <a href="{A}">a</a>')
    assert "1 of its links are relative" in result.stderr and A in result.stdout


def test_a_store(records, tmp_path):
    store = write_store(tmp_path / "crawl.sqlite", {A: {"": '<title>Us</title><a href="//example.com/login">In</a>'}})
    assert [line["url"] for line in records("categorize", str(store))] == [A, f"https://{B}"]


def test_an_argument_is_a_url_only_if_it_looks_the_part(webdir, records):
    assert [line["url"] for line in records("categorize", A, B, "www.example.com")] == [A, B, "www.example.com"]
    assert "cannot read urls.md" in webdir("categorize", "urls.md").stderr
    assert "write https://example.com" in webdir("categorize", "example.com").stderr


def test_table_modes(webdir):
    separate = webdir("categorize", A, "--explain").stdout.splitlines()[1].split()
    assert separate == ["people-list", "academic", "-", "people-list,", "academic-suffix", A]
    waterfall = webdir("categorize", "-", "--mode", "waterfall", stdin=MIXED).stdout.splitlines()
    assert [line.split()[0] for line in waterfall] == ["category", "people-list", "commercial", "archive", "-"]


def test_summary(webdir):
    assert [line.split() for line in webdir("categorize", "-", "--summary", stdin=MIXED).stdout.splitlines()[1:]] == [
        ["separate", "4", "25%", "50%", "25%", "-", "-"],
        ["waterfall", "4", "25%", "25%", "25%", "25%", "-"],
    ]


@pytest.mark.parametrize(
    ("mode", "headings"),
    [
        ("waterfall", "h2:People h2:Commercial h2:Archive h2:No category"),
        (
            "separate",
            "h2:People h3:Academic h2:Type unknown h3:Commercial h3:Sphere unknown h4:Archive h4:Technology unknown",
        ),
    ],
)
def test_html_groups(webdir, mode, headings):
    page = Selector(webdir("categorize", "-", "--format", "html", "--mode", mode, stdin=MIXED).stdout)
    assert " ".join(f"{each.root.tag}:{each.root.text.strip()}" for each in page.css("h2, h3, h4")) == headings
    assert page.css(".hits a::attr(href)").getall() == [A, *(f"http://{url}" for url in MIXED.split()[1:])]


def test_html_limit(webdir, monkeypatch):
    monkeypatch.setattr(hits_page, "MAX_HITS", 3)
    assert "at most 3 hits" in webdir("categorize", "-", "--format", "html", stdin=MIXED).stderr


def test_text_stays_text(webdir):
    hit = json.dumps({"url": "javascript://example.com/%0Ago()\x1b[2J", "title": "=<script>go()</script>\x9b"})
    printed = {
        style: webdir("categorize", "-", "--format", style, stdin=hit).stdout for style in ("table", "csv", "html")
    }
    assert all("example.com" in text and not {"\x1b", "\x9b"} & set(text) for text in printed.values())
    assert next(csv.DictReader(io.StringIO(printed["csv"])))["title"].startswith("'=")
    assert Selector(printed["html"]).css("script, .hits a") == []


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", "  =1", "\t1", "\r1", "＝1"])
def test_safe_cell(text):
    assert (safe_cell(text), safe_cell(f"a{text}")) == (f"'{text}", f"a{text}")


@pytest.mark.slow
def test_it_answers_before_the_input_ends():
    command = [sys.executable, "-c", "from webdir.cli import main; main()", "categorize", "-", "--format", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print(A, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["url"] == A


@pytest.mark.slow
def test_the_library_does_not_import_scrapy():
    script = "import sys, webdir.cli.categorize, webdir.cli.senses, webdir.cli.terms; sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
