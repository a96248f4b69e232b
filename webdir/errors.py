"""The one error that users see."""


class WebdirError(Exception):
    """A fault that the user can mend. The message is one line and names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))
