"""`webdir advise`."""

import sys
from pathlib import Path
from typing import Any

import click

from webdir.cli.flags import settings_from
from webdir.errors import WebdirError
from webdir.helpers.messages import counted, show
from webdir.helpers.process import never_collect_old_objects, tune_process
from webdir.options import Options

DEFAULT_CONTEXT, LEAST_CONTEXT = 64_000, 4_000


@click.command()
@click.argument("stores", metavar="[STORE...]", nargs=-1, type=Path)
@click.option("--advice", metavar="FILE", help="The advice file to write, or to bring up to date.")
@click.option("--model", metavar="NAME", default="", help="The model's name at that server.")
@click.option("--url", metavar="BASE", help="An OpenAI-compatible API. Its key is read from WEBDIR_API_KEY.")
@click.option("--exchange", metavar="DIR", type=Path, help="Write the prompts here as files, and read the replies.")
@click.option(
    "--context",
    metavar="TOKENS",
    type=click.IntRange(min=LEAST_CONTEXT),
    default=DEFAULT_CONTEXT,
    show_default=True,
    help="How much the model can hold, prompt and reply together.",
)
@click.option("--curation", metavar="FILE", help="The editor's corrections. Pages that it excludes are not sent.")
@click.option("-o", "--output", metavar="DIR", help="The published folder, whose ids are kept.  [default: out/site]")
@click.option("--dry-run", flag_value="1", help="Say what would be sent, and stop.")
@click.option("-s", "--set", "assignments", metavar="NAME=VALUE", multiple=True, help="Any setting. May repeat.")
def advise(
    stores: tuple[Path, ...], model: str, url: str | None, exchange: Path | None, context: int, **flags: Any
) -> None:
    """Ask a language model which folders there should be, and what belongs in each.

    `webdir build --advice FILE` applies what it said. After the next crawl, this asks only about what changed.

    \b
        webdir advise --advice advice.toml --model qwen3:32b --url http://localhost:11434/v1
        webdir advise out/crawl.sqlite --advice advice.toml --exchange prompts
    """
    tune_process()
    never_collect_old_objects()
    from webdir.advice.chat_api import ChatApi
    from webdir.advice.consultation import Consultation
    from webdir.advice.conversation import Context
    from webdir.advice.exchange import PROMPT, REPLY, Exchange

    options = Options.from_settings(settings_from(**flags))
    if not options.advice:
        raise WebdirError("name the file to write with --advice, such as --advice advice.toml")
    adviser: ChatApi | Exchange
    if exchange and not url:
        adviser, action = Exchange(exchange, model), f"The prompts in {exchange} hold"
    elif url and model and not exchange:
        adviser = ChatApi(model, url, Context(context).for_reply)
        action = f"{model} at {adviser.url} is sent"
    else:
        raise WebdirError("give either --model NAME with --url BASE, or --exchange DIR: there is no default service")

    consultation = Consultation(stores or [options.store], options, options.advice, Context(context), say)
    plan = consultation.plan()
    say(f"{action} {plan}." if plan else "Nothing has changed that the model need be asked about.")
    if options.dry_run:
        say("This was a dry run: nothing was sent or written.")
        return
    consultation.run(adviser)

    if isinstance(adviser, Exchange):
        adviser.withdraw_others()
        if adviser.unanswered:
            say(f"To answer: {counted(len(adviser.unanswered), 'prompt')}. Give each to a model in a new chat, save")
            say(f"the reply to NAME{PROMPT} as NAME{REPLY} beside it, and run this command again.")
            say("\n".join(f"  {path}" for path in adviser.unanswered))
            return
    if consultation.outcome.failures:
        again = "mend or delete those replies, and run this again" if exchange else "run this again to ask for the rest"
        raise WebdirError(f"{options.advice} is not complete, as said above: {again}")
    say(f"{options.advice} is complete. Publish with: webdir build --advice {options.advice}")


def say(text: str) -> None:
    """At once, also into a pipe: what will be sent must be said before it is."""
    show(text, sys.stdout)
    sys.stdout.flush()
