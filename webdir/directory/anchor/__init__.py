"""The method of Suzuki, Matsubara and Yoshikawa (2005)."""

from webdir.directory.model import Folder
from webdir.directory.study import SiteStudy
from webdir.options import Options
from webdir.text.phrases import StopPhrases


def anchor_folders(sites: list[SiteStudy], options: Options, stop: StopPhrases) -> list[Folder]:
    return []
