"""A model that is reached through files, for people who have only a chat window."""

import re
from pathlib import Path

from webdir.advice.conversation import AwaitingReplyError, BadReplyError, Prompt
from webdir.directory.folder_ids import digest
from webdir.errors import WebdirError
from webdir.helpers.user_files import read_text

PROMPT, REPLY = ".prompt.txt", ".reply.txt"

_OWN_PROMPT = re.compile(r"[a-z0-9-]+-[0-9a-f]{12}\.prompt\.txt")


class Exchange:
    """A file's name ends in a digest of its prompt, so a reply is never taken for that of a prompt that has changed."""

    def __init__(self, folder: Path, name: str = "") -> None:
        self.name = name
        self.folder = folder
        self.destination = f"the prompts in {folder}"
        self.unanswered: list[Path] = []

    def reply(self, prompt: Prompt) -> str:
        words = "-".join(re.findall(r"[a-z0-9]+", prompt.subject.lower()))
        stem = f"{words[:80]}-{digest(prompt.text)}"
        reply_file = self.folder / f"{stem}{REPLY}"
        if reply_file.exists():
            try:
                reply = read_text(reply_file)
            except WebdirError as error:
                raise BadReplyError("its file cannot be read as UTF-8 text") from error
            if reply.strip():
                return reply
        prompt_file = self.folder / f"{stem}{PROMPT}"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            prompt_file.write_text(prompt.text, encoding="utf-8")
        except OSError as error:
            raise WebdirError(f"cannot write {prompt_file}: {error.strerror}") from error
        self.unanswered.append(prompt_file)
        raise AwaitingReplyError

    def withdraw_others(self) -> None:
        """Remove earlier runs' prompts that are no longer asked. They may show a page that has since been excluded."""
        needed = set(self.unanswered)
        for path in self.folder.glob(f"*{PROMPT}"):
            is_answered = path.with_name(path.name.removesuffix(PROMPT) + REPLY).exists()
            if _OWN_PROMPT.fullmatch(path.name) and path not in needed and not is_answered:
                path.unlink(missing_ok=True)
