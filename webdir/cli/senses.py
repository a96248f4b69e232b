"""`webdir senses`."""

from enum import Enum, auto
from pathlib import Path

import click

from webdir.categories import RuleBase
from webdir.categories.dimensions import DECISION_ORDER
from webdir.categories.rule import check_term
from webdir.cli.hit_options import encoding_option, hits_of_all, rules_option, sources_argument, warn
from webdir.errors import WebdirError
from webdir.urltools.printing import printable
from webdir.urltools.senses import clause_text, learning
from webdir.urltools.senses.examples import UNSURE, Example, ExampleFile, sense_name
from webdir.urltools.senses.predicates import spellings

_FILE = click.Path(dir_okay=False, path_type=Path)
_examples_argument = click.argument("path", type=_FILE, metavar="EXAMPLES")
_senses_option = click.option(
    "--senses", default="", metavar="A,B,C", help="Senses to offer, which the file remembers."
)


@click.group()
def senses() -> None:
    """Learn what an ambiguous URL term means.

    \b
    Example:
      webdir senses collect bio hits.csv crawl.sqlite --output bio.jsonl
      webdir senses label bio.jsonl --as ann --senses biography,biology,other
      webdir senses learn bio.jsonl --output bio.toml
      webdir categorize urls.txt --rules bio.toml
    """


@senses.command()
@click.argument("term")
@sources_argument
@click.option("-o", "--output", type=_FILE, help="The file of examples to start or add to.  [default: TERM.jsonl]")
@_senses_option
@click.option("--limit", type=click.IntRange(1), default=300, show_default=True, help="The most examples to hold.")
@click.option("--per-site", type=click.IntRange(1), default=3, show_default=True, help="The most from one site.")
@encoding_option
def collect(
    term: str, sources: tuple[str, ...], output: Path | None, senses: str, limit: int, per_site: int, encoding: str
) -> None:
    """Gather examples of a term from hit files, URL lists and stores.

    A table's columns named sense or sense_NAME are taken as labels.

    \b
    Example:
      webdir senses collect art hits.csv urls.txt crawl.sqlite --senses article,fine-art,other
    """
    name = check_term(term)
    file = ExampleFile.for_term(output or Path(f"{name}.jsonl"), term, warn)
    file.add_senses(senses.split(","))
    added = file.collect(hits_of_all(sources, encoding), limit=limit, per_site=per_site)
    click.echo(f"Added {added} examples of {term!r} to {file.path}, which now holds {len(file.examples)}.")


@senses.command()
@_examples_argument
@click.option("--as", "labeller", prompt="Your name", metavar="NAME", help="Who is labelling.")
@_senses_option
def label(path: Path, labeller: str, senses: str) -> None:
    """Assign senses to examples at the terminal.

    Each answer is saved at once, and the same name resumes where it stopped. No one sees
    another's answers.

    \b
    Example:
      webdir senses label art.jsonl --as ann
    """
    file = ExampleFile(path, warn)
    file.add_senses(senses.split(","))
    if len(file.senses) < 2:
        raise WebdirError("name the senses to choose from, as in --senses article,fine-art,other")
    labeller = sense_name(labeller)
    waiting = [example for example in file.examples.values() if labeller not in example.labels]
    position = 0
    while position < len(waiting):
        _show(waiting[position], len(file.examples) - len(waiting) + position + 1, file)
        answer = _ask(file.senses)
        if answer is _Move.QUIT:
            break
        if answer is _Move.BACK:
            position = max(position - 1, 0)
        else:
            file.label(waiting[position], labeller, answer)
            position += 1
    done = sum(labeller in example.labels for example in file.examples.values())
    click.echo(f"\n{printable(labeller)} has labelled {done} of {len(file.examples)} examples.")


class _Move(Enum):
    """What a labeller may ask for in place of giving a sense."""

    BACK = auto()
    QUIT = auto()


def _show(example: Example, number: int, file: ExampleFile) -> None:
    click.echo(f"\n[{number}/{len(file.examples)}] What does {file.term!r} mean here?")
    click.secho(f"  {printable(example.url)}", bold=True)
    for text in filter(None, (example.title, example.snippet)):
        click.echo(f"  {printable(text[:300])}")


def _ask(senses: list[str]) -> str | _Move:
    numbered = {str(number): sense for number, sense in enumerate(senses, 1)}
    shown = {**numbered, UNSURE: "unsure", "b": "go back", "q": "save and quit"}
    menu = "  ".join(f"{key}) {text}" for key, text in shown.items())
    answers: dict[str, str | _Move] = {sense: sense for sense in senses}
    answers |= {**numbered, UNSURE: UNSURE, "b": _Move.BACK, "q": _Move.QUIT}
    while True:
        try:
            typed = sense_name(click.prompt(printable(menu), prompt_suffix="\n> "))
        except click.Abort:
            return _Move.QUIT
        if typed in answers:
            return answers[typed]
        click.echo(f"{typed!r} is none of these.")


@senses.command()
@_examples_argument
@click.option("-o", "--output", type=_FILE, help="The rule file to write. Without it, only the report is printed.")
@click.option(
    "--map",
    "mappings",
    multiple=True,
    metavar="SENSE=CATEGORY",
    help="The category that a sense gives, or none. A sense that is left out is asked for.",
)
@click.option(
    "--min-precision",
    type=click.FloatRange(0, 1),
    default=0.8,
    show_default=True,
    help="What a clause must reach, on sites that it was not learned from, to be written. 0 writes all.",
)
@click.option("--force", is_flag=True, help="Replace the rule file if there is one.")
@rules_option
def learn(
    path: Path,
    output: Path | None,
    mappings: tuple[str, ...],
    min_precision: float,
    force: bool,
    rule_files: tuple[Path, ...],
) -> None:
    """Induce clauses from the examples that most agree on, and write them as rules.

    \b
    Examples:
      webdir senses learn bio.jsonl
      webdir senses learn bio.jsonl -o bio.toml --map biography=personal-info --map biology=none
    """
    file = ExampleFile(path, warn)
    if output and output.exists() and (not force or output.samefile(path)):
        raise WebdirError(f"{output} already exists: choose another name, or replace a rule file with --force")
    conclusions = _conclusions(file, mappings, ask=output is not None)
    dimensions = {conclusion.dimension for conclusion in conclusions.values() if conclusion}
    earliest = min(dimensions, key=DECISION_ORDER.index, default=DECISION_ORDER[-1])
    examples = list(file.examples.values())
    cases = learning.agreed_cases(examples, file.term, RuleBase.load(rule_files), earliest)
    learned, spelled = learning.learn(cases), spellings(examples)

    click.echo(f"Most agree on {len(cases)} of the {len(examples)} examples of {file.term!r}.\n")
    for line in clause_text.report(learned, spelled):
        click.echo(printable(line))
    if output:
        tables = clause_text.rule_tables(file.term, learned, conclusions, spelled, min_precision)
        try:
            output.write_text(clause_text.rule_file(tables), encoding="utf-8")
        except OSError as error:
            raise WebdirError(f"cannot write {output}: {error.strerror}") from error
        click.echo(f"\nRules written to {output}: {len(tables)}, each with a precision of {min_precision} or better.")


def _conclusions(file: ExampleFile, mappings: tuple[str, ...], ask: bool) -> dict[str, clause_text.Conclusion | None]:
    conclusions = {}
    for mapping in mappings:
        sense, equals, category = map(sense_name, mapping.partition("="))
        if not equals or sense not in file.senses:
            raise WebdirError(
                f"--map {mapping!r} must be SENSE=CATEGORY, with one of {printable(', '.join(file.senses))}"
            )
        conclusions[sense] = clause_text.parse_conclusion(category)
    if ask:
        agreed = {example.sense for example in file.examples.values()}
        for sense in file.senses:
            if sense in agreed and sense not in conclusions:
                conclusions[sense] = _ask_conclusion(sense)
    return conclusions


def _ask_conclusion(sense: str) -> clause_text.Conclusion | None:
    while True:
        try:
            typed = click.prompt(f"The category that {sense!r} gives, or none")
            return clause_text.parse_conclusion(sense_name(typed))
        except WebdirError as error:
            click.echo(error)
        except click.Abort as error:
            raise WebdirError(f"map each sense, as in --map {printable(sense)}=none") from error
