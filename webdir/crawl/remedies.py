"""What the user can do about a fetch that gave no page."""

from webdir.crawl.network import causes
from webdir.store.records import Fault, Fetch

_FOR_REFUSAL = "raise DOWNLOAD_DELAY, or ask its owner to let the crawler in"
_FOR_REFUSAL_AT_START = "put your contact address in USER_AGENT and ask its owner to let it in, or use --archive"
_FOR_WRONG_ADDRESS = "correct its start URL in the site list"
_FOR_ROBOTS = "ask its owner to allow webdir there, or set ROBOTSTXT_OBEY=0 if the site is yours"

_BY_FAULT = {
    Fault.TIMED_OUT: "raise DOWNLOAD_TIMEOUT if the site is only slow",
    Fault.ENDLESS_REDIRECTS: "if a browser gets through, make the address at which it ends the start URL",
    Fault.HOLDING_PAGE: "",  # only its owner can end that
}
_AT_START_BY_FAULT = {
    Fault.ROBOTS: _FOR_ROBOTS,
    Fault.NOT_HTML: _FOR_WRONG_ADDRESS,
    Fault.ERROR_PAGE: _FOR_WRONG_ADDRESS,
    Fault.SIGN_IN: "make a public page its start URL, or use --archive",
    Fault.NOT_ARCHIVED: "correct its start URL, or add the --archive that has it",
}
_BY_ERROR = {
    causes.CONNECTION_LOST: "raise RETRY_TIMES if that happens only now and then",
}
_AT_START_BY_ERROR = {
    causes.HOST_NOT_FOUND: _FOR_WRONG_ADDRESS,
    causes.CONNECTION_REFUSED: "check the scheme and port of its start URL",
    causes.TOO_LARGE: "raise DOWNLOAD_MAXSIZE",
}


def remedy_for(fetch: Fetch) -> str:
    """The setting that may mend a failure whose own text names none."""
    if fetch.fault in _BY_FAULT:
        return _BY_FAULT[fetch.fault]
    if fetch.is_refusal or (fetch.status == 429 and not fetch.error):
        return _FOR_REFUSAL
    if fetch.status in (502, 503, 504) and not fetch.error:
        return "raise RETRY_TIMES and DOWNLOAD_DELAY if the site is only busy"
    return _BY_ERROR.get(fetch.error, "")


def remedy_at_start(fetch: Fetch) -> str:
    """The same for a start URL, which the user has written and may have to change."""
    if fetch.fault in _AT_START_BY_FAULT:
        return _AT_START_BY_FAULT[fetch.fault]
    if fetch.status in (404, 410):
        return _FOR_WRONG_ADDRESS
    if fetch.is_refusal and fetch.fault is not Fault.HOLDING_PAGE:
        return _FOR_REFUSAL_AT_START  # the pace of the crawl cannot be the cause yet
    return _AT_START_BY_ERROR.get(fetch.error) or remedy_for(fetch)
