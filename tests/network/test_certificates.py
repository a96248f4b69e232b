"""Each fault of a certificate is named, and a site can have its own CA file or no check."""

import ssl
import subprocess
from contextlib import ExitStack
from datetime import UTC, datetime

import certifi
import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import AuthorityInformationAccessOID
from OpenSSL import SSL, crypto

from tests.support import SiteServer, find_program, html, site_list
from webdir.crawl.network import certificates
from webdir.errors import WebdirError
from webdir.sites.ca_files import read_ca_file

ISSUER_URL = "http://authority.test/issuer.der"


def lone_certificate(host, issuer=None):
    """PEM of a key and its certificate, with no chain. Without an issuer it signs itself."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = issuer_name = x509.Name.from_rfc4514_string(f"CN={host}")
    signer = key
    if issuer:
        issuer_name = x509.load_pem_x509_certificate(issuer.cert_pem.bytes()).subject
        signer = serialization.load_pem_private_key(issuer.private_key_pem.bytes(), None)
    access = x509.AccessDescription(
        AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(ISSUER_URL)
    )
    builder = x509.CertificateBuilder(
        issuer_name, name, key.public_key(), 1, datetime(2020, 1, 1), datetime(2049, 1, 1)
    )
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
    builder = builder.add_extension(x509.AuthorityInformationAccess([access]), critical=False)
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, form, serialization.NoEncryption())
    return private + builder.sign(signer, hashes.SHA256()).public_bytes(pem)


def der(authority):
    return ssl.PEM_cert_to_DER_cert(authority.cert_pem.bytes().decode())


def whole(leaf):
    return leaf.private_key_and_cert_chain_pem.bytes()


@pytest.fixture(scope="module", params=["direct", "by proxy"])
def notes(request, new_project):
    """By the first part of a host's name and the site's folder: its note, or None if it was crawled."""
    project, root, private = new_project(), trustme.CA(), trustme.CA()
    intermediate = root.create_child_ca()
    past = {"not_before": datetime(2020, 1, 1, tzinfo=UTC), "not_after": datetime(2021, 2, 3, tzinfo=UTC)}
    chains = {
        "good": whole(intermediate.issue_cert("good.test")),
        "expired": whole(root.issue_cert("expired.test", **past)),
        "early": whole(root.issue_cert("early.test", not_before=datetime(2048, 5, 6, tzinfo=UTC))),
        "misnamed": whole(root.issue_cert("other.test")),
        "lone": lone_certificate("lone.test", intermediate),
        "private": whole(private.create_child_ca().issue_cert("private.test")),
        "self": lone_certificate("self.test"),
    }
    contexts = {}
    for name, chain in chains.items():
        contexts[f"{name}.test"] = context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(project.write(f"{name}.pem", chain.decode()))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.sni_callback = lambda connection, name, _: setattr(connection, "context", contexts[name])
    project.env["SSL_CERT_FILE"] = str(project.write("root.pem", root.cert_pem.bytes().decode()))
    project.write("private-root.pem", private.cert_pem.bytes().decode())
    (project.folder / "issuer.der").write_bytes(der(intermediate))

    entries = {f"{name}/plain": {} for name in chains} | {
        "lone/mended": {"ca_file": "issuer.der"},
        "private/mended": {"ca_file": "private-root.pem"},
        "self/mended": {"ca_file": "self.pem"},
        "expired/mended": {"verify": False},
        "misnamed/mended": {"verify": False},
        "misnamed/own-ca": {"ca_file": "root.pem"},
    }
    with SiteServer({"/*": lambda asked: html(asked.url) if asked.path.endswith("/") else ""}, tls) as server:
        if request.param == "by proxy":
            project.proxy(server)
        starts = {name: "https://" + name.replace("/", f".test:{server.server_port}/") + "/" for name in entries}
        sites = site_list(*({"start": starts[name]} | keys for name, keys in reversed(entries.items())))
        assert project.crawl(project.write("sites.toml", sites), "--dry-run").check().stderr == ""
    runs = {crawl.site.start[0]: crawl.latest for crawl in project.crawled().values()}
    return {name: None if runs[start].is_good else runs[start].note for name, start in starts.items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("site", "fault", "remedy"),
    [
        ("expired/plain", "expired on 2021-02-03", "verify = false"),
        ("early/plain", "not valid before 2048-05-06", "clock"),
        ("misnamed/plain", "another name than misnamed.test (other.test)", "verify = false"),
        ("misnamed/own-ca", "another name", "verify = false"),
        ("lone/plain", "without the intermediate certificate", f"save {ISSUER_URL} and name it in the site's ca_file"),
        ("private/plain", "an authority that is not trusted", "ca_file"),
        ("self/plain", "self-signed", "ca_file"),
    ],
)
def test_the_note_names_the_fault_and_its_remedy(notes, site, fault, remedy):
    assert fault in notes[site]
    assert remedy in notes[site]


@pytest.mark.slow
def test_a_remedy_works_for_its_site_and_not_for_the_one_beside_it(notes):
    crawled = {site for site, note in notes.items() if note is None}
    assert crawled == {site for site in notes if site.endswith("/mended")} | {"good/plain"}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:ssl.TLSVersion.TLSv1 is deprecated")
def test_old_servers(new_project):
    project, root = new_project(), trustme.CA()
    project.env["SSL_CERT_FILE"] = str(project.write("root.pem", root.cert_pem.bytes().decode()))
    short_key, ancient = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    command = [find_program("openssl"), "dhparam", "-dsaparam", "-out", "dh.pem", "1024"]
    subprocess.run(command, cwd=project.folder, check=True, capture_output=True)
    short_key.maximum_version = ssl.TLSVersion.TLSv1_2
    short_key.set_ciphers("DHE-RSA-AES128-GCM-SHA256:ECDHE-RSA-AES128-GCM-SHA256:@SECLEVEL=0")
    short_key.load_dh_params(project.folder / "dh.pem")
    ancient.minimum_version = ancient.maximum_version = ssl.TLSVersion.TLSv1
    ancient.set_ciphers("DEFAULT:@SECLEVEL=0")
    for context in short_key, ancient:
        root.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA).configure_cert(context)
    with ExitStack() as stack:
        hosts = [stack.enter_context(SiteServer({"/": html("Home")}, tls)).host for tls in (short_key, ancient, None)]
        project.crawl(",".join(f"https://{host}/" for host in hosts), "--dry-run", DOWNLOAD_TIMEOUT=5).check()
    runs = [project.crawled()[host].latest for host in hosts]
    assert runs[0].is_good
    assert "a version of TLS that browsers no longer accept" in runs[1].note
    assert "its port does not speak TLS" in runs[2].note


@pytest.mark.parametrize("source", ["certifi", "windows"])
def test_there_are_roots_where_openssl_has_none(source, monkeypatch, tmp_path):
    root = trustme.CA()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "none"))
    (root if source == "certifi" else trustme.CA()).cert_pem.write_to_path(tmp_path / "cacert.pem")
    monkeypatch.setattr(certifi, "where", lambda: str(tmp_path / "cacert.pem"))
    monkeypatch.setattr(certificates, "_windows_roots", lambda: [der(root)] if source == "windows" else [])
    context = SSL.Context(SSL.TLS_METHOD)
    certificates.CheckingPolicy(context, "").creatorForNetloc(b"a.test", 443)

    def verify(authority):
        leaf = crypto.load_certificate(crypto.FILETYPE_PEM, authority.issue_cert("a.test").cert_chain_pems[0].bytes())
        crypto.X509StoreContext(context.get_cert_store(), leaf).verify_certificate()

    verify(root)
    with pytest.raises(crypto.X509StoreContextError):
        verify(trustme.CA())


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_a_ca_file_as_windows_saves_it(tmp_path, encoding):
    text = "Our authority:\n" + trustme.CA().cert_pem.bytes().decode() * 2
    (tmp_path / "ca.pem").write_text(text, encoding=encoding, newline="\r\n")
    assert len(read_ca_file(str(tmp_path / "ca.pem"))) == 2


def test_a_ca_file_as_an_authority_publishes_it(tmp_path):
    (tmp_path / "issuer.der").write_bytes(der(trustme.CA()))
    assert len(read_ca_file(str(tmp_path / "issuer.der"))) == 1


def test_a_ca_file_that_cannot_be_used_is_refused(tmp_path):
    with pytest.raises(WebdirError, match="cannot read the ca_file"):
        read_ca_file(str(tmp_path / "ca.pem"))
    (tmp_path / "ca.pem").write_text("<html>Sign in</html>")
    with pytest.raises(WebdirError, match="holds no certificate"):
        read_ca_file(str(tmp_path / "ca.pem"))
