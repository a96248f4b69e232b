"""Workers on a real Redis."""

import json
import threading

import pytest

from tests.support import files_in, need_module, write_store
from tests.support.commands import HURRY


@pytest.fixture
def queue(project, meetings, redis_url):
    return lambda *flags: project.webdir("queue", meetings.sites, "-s", f"REDIS_URL={redis_url}", *flags).check().stdout


@pytest.fixture
def worker(project, meetings, redis_url):
    settings = (*HURRY, "-s", f"REDIS_URL={redis_url}", "-s", "WEBDIR_PARALLEL_SITES=1")
    return lambda store, *more: project.start(
        "webdir", "crawl", meetings.sites, "--worker", "--store", store, *settings, *more
    )


def finished(process):
    stdout, stderr = process.communicate()
    assert (process.returncode, stderr) == (0, "")
    return stdout


def test_two_workers_give_the_directory_of_one_process(project, meetings, queue, worker):
    project.crawl(meetings.sites, "--output", "whole", "-s", "WEBDIR_CACHE=its-own").check()
    paths = sorted(meetings.paths())
    meetings.requests.clear()

    # Neither gets its first site until the other has taken one.
    both = threading.Barrier(2, timeout=100)
    for path in ("/a/", "/b/"):
        meetings.routes[path] = lambda request, page=meetings.routes[path]: (both.wait(), page)[1]
    assert queue() == queue() == "Queued 4 sites in directory:start_urls\n"
    # As in a project that sends all its requests through scrapy-redis.
    shared = ["-s", "SCHEDULER=scrapy_redis.scheduler.Scheduler", "-s", "DOWNLOAD_TIMEOUT=100"]
    shared += ["-s", "DUPEFILTER_CLASS=scrapy_redis.dupefilter.RFPDupeFilter"]
    for process in [worker("1.sqlite", *shared), worker("2.sqlite", *shared)]:
        assert "Crawled 0" not in finished(process)
    assert sorted(meetings.paths()) == paths
    assert not project.output.exists()

    summaries = {file: file.stat().st_mtime_ns for file in project.folder.glob(".webdir-cache/summaries/*/*")}
    project.webdir("build", "1.sqlite", "2.sqlite").check()
    assert [file.stat().st_mtime_ns == written for file, written in summaries.items()] == [True] * 4
    assert files_in(project.output) == files_in(project.folder / "whole")


def test_the_site_of_a_worker_that_dies_is_named_and_queued_again(project, meetings, queue, worker):
    queue()
    venue = meetings.routes["/b/venue"]
    with worker("1.sqlite") as doomed:
        meetings.routes["/b/venue"] = lambda request: doomed.kill()
    meetings.routes["/b/venue"] = venue
    assert "Crawled 2 sites" in finished(worker("2.sqlite"))

    table = project.webdir("build", "1.sqlite", "2.sqlite").check().stdout
    assert [line.split()[0] for line in table.splitlines() if "no complete run" in line][:1] == [f"{meetings.host}/b"]

    assert "Queued 1 " in queue("--missing-from", "1.sqlite", "--missing-from", "2.sqlite")
    assert "Crawled 1 site, 4 pages" in finished(worker("1.sqlite"))
    assert meetings.paths().count("/b/") == 1
    assert "no complete run" not in project.webdir("build", "1.sqlite", "2.sqlite").check().stdout


def test_any_client_can_queue_a_listed_site(meetings, redis_url, worker):
    from redis import Redis

    with Redis.from_url(redis_url) as client:
        client.rpush("directory:start_urls", meetings.url("/a/"), meetings.url("/unlisted/"))
        client.rpush("directory:start_urls", json.dumps({"url": meetings.url("/c/")}))
    stdout, stderr = worker("1.sqlite").communicate()
    assert {path[:3] for path in meetings.paths()} == {"/a/", "/c/"}
    assert "Crawled 2 sites" in stdout
    assert "/unlisted/' of the queue: it is not on this worker's list" in stderr


def test_a_redis_that_is_not_there_is_one_line(project, meetings):
    need_module("scrapy_redis")
    error = project.crawl(meetings.sites, "--worker", REDIS_URL=f"unix://{project.folder}/none.sock").error()
    assert "cannot use the Redis queue" in error


def test_a_queue_that_redis_loses_is_reported_and_queued_again(project, meetings, redis_url, queue, worker):
    from redis import Redis

    old = {meetings.url(f"/{name}/"): {"": "Old"} for name in "abcd"}
    write_store(project.folder / "1.sqlite", old, started="2025-01-01T00:00:00+00:00")
    queue()
    with Redis.from_url(redis_url) as client:
        meetings.routes["/b/"] = lambda request, page=meetings.routes["/b/"]: (client.flushall(), page)[1]
        with worker("1.sqlite") as process:
            assert "Redis lost the queue" in process.communicate()[1]
    assert process.returncode == 1
    assert "Queued 2 " in queue("--missing-from", "1.sqlite")
