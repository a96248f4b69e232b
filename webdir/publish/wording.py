"""Evidence in words, for `directory.json`, `webdir explain` and the review report."""

from webdir.analysis.sections.section import LabelSource, Position
from webdir.directory.evidence import Evidence, Reason

_REASONS = {
    Reason.LABEL: "its {source} “{0}” matches “{1}”",
    Reason.PARENT: "the site puts it under “{0}”",
    Reason.POSITION: "it is {position}",
    Reason.SUBHEADING: "it has the sub-heading “{0}”",
    Reason.CUES: "its text has {quotes}",
    Reason.RESEMBLANCE: "its labels and text resemble those of the other sites' pages here",
    Reason.NARROWER: "it is named as a narrower kind of such a page",
    Reason.NO_LIKELIER_PAGE: "the site has no likelier page",
    Reason.ANCHOR_TEXT: "Its site links to it as “{0}”.",
    Reason.ADVISED: "a language model filed it here",
    Reason.LABEL_OF_ADVISED: "no model saw it, but “{0}” is a name of this folder or of other sites' pages in it",
    Reason.BESIDE_ADVISED: "no model saw it, but the draft has it beside other sites' pages in this folder",
    Reason.PINNED: "the editor pinned it here",
    Reason.CROSS_LISTED: "the editor listed it here",
    Reason.ADDED: "the editor added this link",
}
_SOURCES = {
    LabelSource.MENU: "menu label",
    LabelSource.TITLE: "title",
    LabelSource.HEADING: "heading",
    LabelSource.LINK_TEXT: "link text",
    LabelSource.TRANSLATED_TITLE: "translated title",
    LabelSource.URL: "URL",
}
_POSITIONS = {
    Position.MENU: "in the site's menu",
    Position.FOOTER: "in the site's footer",
    Position.HOME_PAGE: "linked from the home page",
    Position.SUB_MENU: "in a sub-menu",
    Position.DEEPER: "{clicks} clicks from the home page",
}


def in_words(evidence: Evidence) -> str:
    """
    >>> in_words(Evidence(Reason.LABEL, ("Lodging", "lodging"), LabelSource.MENU))
    'its menu label “Lodging” matches “lodging”'
    """
    return _REASONS[evidence.reason].format(
        *evidence.quotes,
        quotes=", ".join(f"“{quote}”" for quote in evidence.quotes),
        source=_SOURCES[evidence.source] if evidence.source else "",
        position=_POSITIONS[evidence.position].format(clicks=evidence.clicks) if evidence.position else "",
    )
