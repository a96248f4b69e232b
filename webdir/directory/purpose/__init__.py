"""Pages matched by purpose."""

from webdir.directory.model import Folder
from webdir.directory.study import SiteStudy
from webdir.options import Options
from webdir.text.phrases import StopPhrases


class PurposeMethod:
    def __init__(self, options: Options, stop: StopPhrases) -> None:
        pass

    def folders(self, sites: list[SiteStudy]) -> list[Folder]:
        return []
