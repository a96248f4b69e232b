"""Which certificates to trust, and what is wrong with one that is refused."""

import ssl
import sys
from ipaddress import ip_address
from typing import Any

import certifi
from cryptography import x509
from cryptography.x509.oid import AuthorityInformationAccessOID
from OpenSSL import SSL, crypto
from service_identity import CertificateError, VerificationError
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address
from twisted.internet.interfaces import IOpenSSLClientConnectionCreator
from twisted.python.failure import Failure
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer  # type: ignore[import-untyped]

from webdir.crawl.network.causes import ExplainedError
from webdir.extract.markup import squeeze
from webdir.sites.ca_files import read_ca_file
from webdir.store.records import Fault

NAMES_SHOWN = 3

_Codes = SSL.X509VerificationCodes
_UNKNOWN_ISSUER = (
    _Codes.ERR_UNABLE_TO_GET_ISSUER_CERT,
    _Codes.ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY,
    _Codes.ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE,
    _Codes.ERR_SELF_SIGNED_CERT_IN_CHAIN,
)
_NO_CHECK = "set verify = false for the site"


@implementer(IPolicyForHTTPS)
class TrustingPolicy:
    """Takes any certificate. Scrapy's own way to do so sets TLS up anew for every request."""

    def __init__(self, context: SSL.Context) -> None:
        self._context = context

    def creatorForNetloc(self, hostname: bytes | str, port: int) -> "_Connection":  # noqa: N802
        return _Connection(self._context, hostname)


@implementer(IPolicyForHTTPS)
class CheckingPolicy:
    """Checks a certificate against the system's roots, certifi's, and those of `ca_file`."""

    def __init__(self, context: SSL.Context, ca_file: str) -> None:
        self._context, self._ca_file = context, ca_file
        self._has_roots = False

    def creatorForNetloc(self, hostname: bytes | str, port: int) -> "_CheckedConnection":  # noqa: N802
        if not self._has_roots:  # not before it is needed, since it takes a while
            self._load_roots()
            self._has_roots = True
        return _CheckedConnection(self._context, hostname)

    def _load_roots(self) -> None:
        # OpenSSL's own paths, which SSL_CERT_FILE and SSL_CERT_DIR replace, are empty on Windows and most Macs.
        self._context.set_default_verify_paths()
        self._context.load_verify_locations(certifi.where())
        store = self._context.get_cert_store()
        assert store
        for root in _windows_roots():
            store.add_cert(crypto.load_certificate(crypto.FILETYPE_ASN1, root))
        if self._ca_file:
            for certificate in read_ca_file(self._ca_file):
                store.add_cert(crypto.X509.from_cryptography(certificate))
            store.set_flags(crypto.X509StoreFlags.PARTIAL_CHAIN)  # an intermediate will do without its root


def _windows_roots() -> list[bytes]:
    return ssl.create_default_context().get_ca_certs(binary_form=True) if sys.platform == "win32" else []


@implementer(IOpenSSLClientConnectionCreator)
class _Connection:
    def __init__(self, context: SSL.Context, hostname: bytes | str) -> None:
        host = hostname.decode("ascii") if isinstance(hostname, bytes) else hostname
        self._context, self._host = context, host.rstrip(".")

    def clientConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:  # noqa: N802, N803
        connection = SSL.Connection(self._context)
        if not _is_address(self._host):
            connection.set_tlsext_host_name(self._host.encode("ascii"))
        return connection


class _CheckedConnection(_Connection):
    def clientConnectionForTLS(self, tlsProtocol: Any) -> SSL.Connection:  # noqa: N802, N803
        connection = super().clientConnectionForTLS(tlsProtocol)

        def check(_: SSL.Connection, certificate: crypto.X509, code: int, depth: int, is_ok: int) -> bool:
            fault = None
            if not is_ok:
                fault = _chain_fault(certificate.to_cryptography(), code, depth)
            elif depth == 0:
                fault = _name_fault(certificate.to_cryptography(), self._host)
            if fault:
                tlsProtocol.failVerification(Failure(ExplainedError(Fault.CERTIFICATE.worded(fault))))  # type: ignore[no-untyped-call]
            return not fault

        connection.set_verify(SSL.VERIFY_PEER, check)
        return connection


def _chain_fault(certificate: x509.Certificate, code: int, depth: int) -> str:
    """`certificate` is the one at fault, and `depth` its distance from the server's own."""
    whose = "rests on one that " if depth else ""
    if code == _Codes.ERR_CERT_HAS_EXPIRED:
        return f"{whose}expired on {certificate.not_valid_after_utc:%Y-%m-%d}; to crawl it anyway, {_NO_CHECK}"
    if code == _Codes.ERR_CERT_NOT_YET_VALID:
        start = f"{certificate.not_valid_before_utc:%Y-%m-%d}"
        return f"{whose}is not valid before {start}; check the clock here, or {_NO_CHECK}"
    if code == _Codes.ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
        return f"is self-signed; save it and name it in the site's ca_file, or {_NO_CHECK}"
    if code not in _UNKNOWN_ISSUER:
        return f"could not be verified (OpenSSL's error {code}); to crawl it anyway, {_NO_CHECK}"
    issuer = squeeze(certificate.issuer.rfc4514_string(), 80)
    if depth == 0 and (url := _issuer_url(certificate)):
        return f"comes without the intermediate certificate of its issuer; save {url} and name it in the site's ca_file"
    if depth == 0:
        return f"lacks an intermediate, or has an unknown issuer ({issuer}); name the issuer's in the site's ca_file"
    return f"is from an authority that is not trusted ({issuer}); name that authority's in the site's ca_file"


def _issuer_url(certificate: x509.Certificate) -> str | None:
    """Browsers fetch a missing intermediate from there, which is why a site's owner may not know that it is missing."""
    for access in _extension(certificate, x509.AuthorityInformationAccess) or ():
        if access.access_method == AuthorityInformationAccessOID.CA_ISSUERS:
            return squeeze(str(access.access_location.value), 120)
    return None


def _name_fault(certificate: x509.Certificate, host: str) -> str | None:
    verify = verify_certificate_ip_address if _is_address(host) else verify_certificate_hostname
    try:
        verify(certificate, host)
    except (VerificationError, CertificateError, ValueError):
        names = [str(name.value) for name in _extension(certificate, x509.SubjectAlternativeName) or ()]
        shown = squeeze(", ".join(names[:NAMES_SHOWN]), 120) or "it gives none"
        return f"is for another name than {host} ({shown}); correct the address, or {_NO_CHECK}"
    return None


def _extension(certificate: x509.Certificate, kind: type[x509.ExtensionType]) -> Any:
    try:
        return certificate.extensions.get_extension_for_class(kind).value
    except (x509.ExtensionNotFound, ValueError):
        return None


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
