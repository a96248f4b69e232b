"""Why a request failed, in the words that the store keeps."""

import errno
import re
import zlib
from collections.abc import Iterator
from gzip import BadGzipFile

from OpenSSL import SSL
from scrapy import exceptions
from twisted.internet.error import ConnectError, NoRouteError
from twisted.web.client import ResponseFailed

from webdir.extract.markup import squeeze
from webdir.store.records import Fault

TIMED_OUT = Fault.TIMED_OUT.worded()
TOO_LARGE = Fault.PAST_LIMIT.worded("page size")
HOST_NOT_FOUND = "host not found"
CONNECTION_REFUSED = "connection refused"
CONNECTION_LOST = "connection lost"


class ExplainedError(OSError):
    """A failure whose message is the text to store. Scrapy retries it, as it does any OSError."""


_OUT_OF_FILES = "ran out of open files: raise `ulimit -n`, or lower WEBDIR_PARALLEL_SITES"
_OUT_OF_MEMORY = "ran out of memory: lower WEBDIR_PARALLEL_SITES"
_SHORTAGES = {
    errno.EMFILE: _OUT_OF_FILES,
    errno.ENFILE: _OUT_OF_FILES,
    errno.ENOMEM: _OUT_OF_MEMORY,
    errno.ENOBUFS: _OUT_OF_MEMORY,
}
_DAMAGED = "its answer is not compressed as its Content-Encoding says: try COMPRESSION_ENABLED=0"
_BY_TYPE: dict[type[BaseException], str] = {
    exceptions.DownloadTimeoutError: TIMED_OUT,
    exceptions.DownloadCancelledError: TOO_LARGE,
    exceptions.CannotResolveHostError: HOST_NOT_FOUND,
    exceptions.DownloadConnectionRefusedError: CONNECTION_REFUSED,
    exceptions.ResponseDataLossError: CONNECTION_LOST,
    exceptions.DownloadFailedError: CONNECTION_LOST,
    NoRouteError: "no route to the host",
    BadGzipFile: _DAMAGED,
    zlib.error: _DAMAGED,
}
# Scrapy, Twisted and OpenSSL tell these apart only by their text.
_BY_TEXT = {
    re.compile("certificate verify failed|VerificationError"): Fault.CERTIFICATE.worded("could not be verified"),
    re.compile("exceeded DOWNLOAD_MAXSIZE"): TOO_LARGE,
    re.compile("^Could not decompress "): _DAMAGED,
    re.compile("conflicting Content-Length"): "its answer has two different Content-Length headers",
    re.compile(r"\.(ParseError|BadResponseVersion)\b"): "its answer is not HTTP",
    re.compile("wrong version number|packet length too long|record layer failure"): (
        "no secure connection could be made: its port does not speak TLS; try its http:// address"
    ),
    re.compile("unsupported protocol|alert protocol version"): (
        "no secure connection could be made: it has only a version of TLS that browsers no longer accept; "
        "try its http:// address"
    ),
}
_TUNNEL_STATUS = re.compile(r"CONNECT tunnel .*'status': (\d+)")


def cause(error: BaseException) -> str:
    """Why a request failed, in a few words, with the remedy where there is one."""
    for link in _chain(error):
        if isinstance(link, ExplainedError):
            return str(link)
    if lacking := shortage(error):
        return lacking
    text = str(error)
    for pattern, words in _BY_TEXT.items():
        if pattern.search(text):
            return words
    if tunnel := _TUNNEL_STATUS.search(text):
        return proxy_refusal(int(tunnel[1]))
    return _tls_failure(error) or _BY_TYPE.get(type(error)) or squeeze(text) or type(error).__name__


def shortage(error: BaseException) -> str | None:
    """The text to store if the error comes of this machine's running out of something."""
    for link in _chain(error):
        number = errno.ENOMEM if isinstance(link, MemoryError) else error_number(link)
        if number in _SHORTAGES:
            return Fault.OUR_MACHINE.worded(_SHORTAGES[number])
    return None


def error_number(error: BaseException) -> int | None:
    number = error.osError if isinstance(error, ConnectError) else getattr(error, "errno", None)
    return number if isinstance(number, int) else None


def proxy_refusal(status: int) -> str:
    if status == 407:
        return Fault.OUR_MACHINE.worded("must log in to its proxy: give user:password@ in http_proxy and https_proxy")
    return f"the proxy did not connect to it (HTTP {status})"


def _tls_failure(error: BaseException) -> str | None:
    for link in _chain(error):
        if type(link) is SSL.Error and link.args and link.args[0]:
            reason = link.args[0][0][-1]  # a list of (library, function, reason)
            return f"no secure connection could be made: {reason}"
    return None


def _chain(error: BaseException) -> Iterator[BaseException]:
    """The error and those that it wraps."""
    yield error
    if isinstance(error, ResponseFailed):
        for failure in error.reasons:
            yield from _chain(failure.value)
    if error.__cause__:
        yield from _chain(error.__cause__)
