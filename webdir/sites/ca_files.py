"""A site's `ca_file`."""

import codecs
from pathlib import Path

from cryptography import x509

from webdir.errors import WebdirError


def read_ca_file(path: str) -> list[x509.Certificate]:
    """The certificates of a PEM file, or the one of a DER file, which is how authorities publish theirs."""
    try:
        data = Path(path).read_bytes()
        if data.startswith(codecs.BOM_UTF16_LE):  # as PowerShell writes text
            data = data.decode("utf-16").encode()
        return (
            x509.load_pem_x509_certificates(data) if b"-----BEGIN" in data else [x509.load_der_x509_certificate(data)]
        )
    except OSError as error:
        raise WebdirError(f"cannot read the ca_file {path}: {error.strerror}") from error
    except ValueError as error:
        raise WebdirError(f"the ca_file {path} holds no certificate in PEM or DER form") from error
