"""`webdir advise`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from webdir.advice.chat_api import ChatApi
from webdir.advice.conversation import Context
from webdir.advice.exchange import PROMPT, REPLY, Exchange
from webdir.cli.flags import settings_from
from webdir.errors import WebdirError
from webdir.helpers.messages import counted, show
from webdir.helpers.process import never_collect_old_objects, tune_process
from webdir.options import Options


@click.command()
@click.argument("stores", metavar="[STORE...]", nargs=-1, type=Path)
@click.option("--advice", metavar="FILE", help="The advice file to write, or to bring up to date.")
@click.option("--questions", metavar="FILE", help="Questions to answer for every site too, in TOML.")
@click.option("--model", "advice_model", metavar="NAME", help="The model's name at that server.")
@click.option("--url", "advice_url", metavar="BASE", help="An OpenAI-compatible API. Put its key in WEBDIR_API_KEY.")
@click.option("--exchange", "advice_exchange", metavar="DIR", help="Pass prompts and replies as files in this folder.")
@click.option(
    "--context", "advice_context", metavar="TOKENS", help="What the model can hold, with its reply.  [default: 64000]"
)
@click.option("--curation", metavar="FILE", help="The editor's corrections. Pages that it excludes are not sent.")
@click.option("-o", "--output", metavar="DIR", help="The published folder, whose ids are kept.  [default: out/site]")
@click.option("--dry-run", flag_value="1", help="Say what would be sent, and stop.")
@click.option("-s", "--set", "assignments", metavar="NAME=VALUE", multiple=True, help="Any setting. May repeat.")
def advise(stores: tuple[Path, ...], **flags: Any) -> None:
    """Ask a language model which folders there should be, and what belongs in each.

    `webdir build --advice FILE` applies what it said. After the next crawl, this asks only about what changed.

    \b
        webdir advise --advice advice.toml --model qwen3:32b --url http://localhost:11434/v1
        webdir advise out/crawl.sqlite --advice advice.toml --exchange prompts
    """
    tune_process()
    never_collect_old_objects()
    from webdir.advice.consultation import Consultation
    from webdir.analysis.page_reader import PageReader

    options = _options(flags)
    if not options.advice:
        raise WebdirError("name the file to write with --advice, such as --advice advice.toml")
    context = Context(options.advice_context) if options.advice_context else Context()
    model = _model(options, context)
    with PageReader() as reader:
        consultation = Consultation(stores or [options.store], options, options.advice, context, reader)
        plan = [f"- {part}" for part in consultation.plan()]
        _say("\n".join([f"For {model.destination}:", *plan]) if plan else "Nothing has changed that needs asking.")
        if options.dry_run:
            _say("This was a dry run: nothing was sent or written.")
            return
        failures = consultation.run(model, _say)

    if isinstance(model, Exchange):
        model.withdraw_others()
        if model.unanswered:
            _say(f"To answer: {counted(len(model.unanswered), 'prompt')}. Give each to a model in a new chat, save the")
            _say(f"reply to NAME{PROMPT} as NAME{REPLY} beside it, and run this command again.")
            _say("\n".join(f"  {path}" for path in model.unanswered))
            return
    if failures:
        remedy = "mend or delete those replies, and " if isinstance(model, Exchange) else ""
        raise WebdirError(f"{options.advice} is not complete, as said above: {remedy}run this again for the rest")
    _say(f"{options.advice} is complete. `webdir build --advice` applies it.")


def _options(flags: dict[str, Any]) -> Options:
    """A flag for one way of reaching the model switches off a setting for the other."""
    options = Options.from_settings(settings_from(**flags))
    if flags["advice_exchange"] and not flags["advice_url"]:
        return replace(options, advice_url="", advice_model=flags["advice_model"] or "")
    if flags["advice_url"] and not flags["advice_exchange"]:
        return replace(options, advice_exchange=None)
    return options


def _model(options: Options, context: Context) -> ChatApi | Exchange:
    if options.advice_exchange and not options.advice_url:
        return Exchange(options.advice_exchange, options.advice_model)
    if options.advice_url and options.advice_model and not options.advice_exchange:
        return ChatApi(options.advice_model, options.advice_url, context.for_reply)
    raise WebdirError("give either --model NAME with --url BASE, or --exchange DIR: there is no default service")


def _say(text: str) -> None:
    """At once, also into a pipe: what will be sent must be said before it is."""
    show(text, sys.stdout)
    sys.stdout.flush()
