"""Warning of a build that lacks a setting of the last one. A flag is easily forgotten after a month."""

from collections.abc import Mapping

from webdir.options import PREFIX, Options

_WATCHED = {
    "title": "a title",
    "templates": "a theme",
    "base_url": "a base URL and a sitemap",
    "language": "a chosen language",
    "questions": "answers to questions",
    "advice": "a model's advice",
    "embeddings": "a sentence model",
    "vocabulary_files": "a vocabulary of your own",
    "rules": "category rules of your own",
}


def settings_to_remember(options: Options) -> dict[str, str]:
    """The watched settings that are given. The ledger is published, so it does not get the paths of files."""
    given = {}
    for name in _WATCHED:
        value = getattr(options, name)
        if value:
            given[name] = value if isinstance(value, str) else ""
    return given


def dropped_settings(remembered: Mapping[str, str], options: Options) -> list[str]:
    warnings = []
    for name, what in _WATCHED.items():
        if name in remembered and not getattr(options, name):
            was = f" ({remembered[name]})" if remembered[name] else ""
            warnings.append(
                f"the last build had {what}{was}, which this one drops: "
                f"give {PREFIX}{name.upper()} again, or keep {name} in webdir.toml (see `webdir init`)"
            )
    return warnings
