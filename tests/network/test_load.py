"""Many sites, shared servers, faults of this machine, and being told to stop."""

import random
import signal
import socket
import string
import threading
import time
from contextlib import ExitStack

import pytest

from tests.support import Reply, SiteServer, html
from tests.support.commands import HURRY
from tests.support.system import free_port
from webdir.store.records import Fault

pytestmark = pytest.mark.slow
resource = pytest.importorskip("resource")


class Crowd:
    """A page that takes a while, and notes how many were asked for at once."""

    def __init__(self):
        self.now = self.most = 0
        self._lock = threading.Lock()

    def __call__(self, request):
        with self._lock:
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(0.05)
        with self._lock:
            self.now -= 1
        return html(request.url)


def test_idle_connections_are_closed_and_names_on_one_server_share_a_limit(new_project):
    project, crowd = new_project(), Crowd()
    with SiteServer({"/": crowd}) as server:
        project.write("sites.txt", "".join(f"http://s{n}.test:{server.server_port}/\n" for n in range(120)))
        few_files = lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (80, 80))  # noqa: E731
        project.crawl("sites.txt", "--dry-run", WEBDIR_PARALLEL_SITES=12, preexec_fn=few_files).check()
    assert [len(crawl.pages) for crawl in project.crawled().values()] == [1] * 120
    assert 2 <= crowd.most <= 4


def test_more_open_sites_than_descriptors_wait_their_turn(new_project):
    project = new_project()

    def slow_page(request):
        time.sleep(0.2)
        return html(request.url)

    with ExitStack() as servers:
        sites = [servers.enter_context(SiteServer({"/": slow_page})).url() for _ in range(50)]
        few_files = lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))  # noqa: E731
        settings = {"WEBDIR_PARALLEL_SITES": 50, "RETRY_TIMES": 0}
        project.crawl(",".join(sites), "--dry-run", preexec_fn=few_files, **settings).check()
    assert [len(crawl.pages) for crawl in project.crawled().values()] == [1] * 50


def test_no_request_goes_out_on_a_connection_that_is_being_hung_up(new_project):
    project, chance = new_project(), random.Random(1)

    def file_in_one_packet(request):
        time.sleep(chance.random() / 100)  # so that some answers come just as another request is sent
        request.connection.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/csv\r\nContent-Length: 1\r\n\r\n1")
        request.connection.handle_one_request()

    files = ["/" + "".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(250)]
    with SiteServer({"/": html("Home", *files)} | dict.fromkeys(files, file_in_one_packet)) as server:
        project.crawl(server.url(), "--dry-run", CONCURRENT_REQUESTS_PER_DOMAIN=4).check()
    assert sorted(server.paths()) == sorted(["/", *files])


def test_hosts_without_a_proxy(new_project):
    if not socket.has_ipv6:
        pytest.skip("no IPv6")
    project = new_project()
    routes = {"/": html("Home", "/a"), "/a": html("A")}
    with ExitStack() as servers:
        four = servers.enter_context(SiteServer(routes))
        try:
            six = servers.enter_context(SiteServer(routes, ipv6=True))
        except OSError:
            pytest.skip("no IPv6 on loopback")
        named, refusing = f"six.test:{six.server_port}", f"127.0.0.1:{free_port()}"
        sites = [four.host, six.host, named, refusing, "missing.test", "silent.test"]
        project.crawl(",".join(f"http://{host}/" for host in sites), "--dry-run").check()
    crawled = project.crawled()
    assert [len(crawled[host].pages) for host in (six.host, named)] == [2, 2]
    # Other names are found, so the silence is that of the site's own name server.
    notes = [crawled[host].latest.note.partition(";")[0] for host in (refusing, "missing.test", "silent.test")]
    assert notes == ["connection refused", "host not found", "host not found"]


@pytest.mark.parametrize(
    ("proxied", "words"), [(False, "gets no answer from its name server"), (True, "cannot reach its proxy")]
)
def test_a_fault_of_this_machine_is_not_put_down_to_the_site(new_project, proxied, words):
    project = new_project()
    if proxied:
        project.env["http_proxy"] = f"http://127.0.0.1:{free_port()}"
    assert Fault.OUR_MACHINE.worded(words) in project.crawl("http://silent.test/", RETRY_TIMES=0).error()


def test_sigterm_sends_no_queued_request_and_the_crawl_resumes(new_project):
    project, asked = new_project(), threading.Event()

    def page(request):
        asked.set()
        return html(request.path) if request.path.endswith("/") else Reply(status=404)

    with SiteServer({"/robots.txt": Reply(status=404), "/*": page}) as server:
        sites = ",".join(server.url(f"/{n}/") for n in range(20))
        slow = ("-s", "DOWNLOAD_DELAY=4", "-s", "DOWNLOAD_DELAY_JITTER=0")
        with project.start("webdir", "crawl", sites, *HURRY, *slow) as process:
            assert asked.wait(100)
            process.send_signal(signal.SIGTERM)
            _, errors = process.communicate(timeout=60)
        assert len(server.requests) == 2
        assert "cut short" in errors
        assert "Traceback" not in errors
        assert not any(crawl.latest.outcome == "down" for crawl in project.crawled().values() if crawl.latest)
        project.crawl(sites, "--dry-run").check()
    assert [len(crawl.pages) for crawl in project.crawled().values()] == [1] * 20
