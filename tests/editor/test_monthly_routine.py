"""An editor's first two months, through the commands, the default method and sites on loopback."""

import resource

from tests.support import Reply, html

MENU = {"registration": "Registration", "venue": "Venue", "sponsors": "Sponsors", "kites": "Kite Flying"}


def site(name, menu):
    links = "".join(f'<li><a href="/{path}">{label}</a></li>' for path, label in menu.items())
    nav = f"<nav><ul>{links}</ul></nav>"
    pages = {path: html(f"{label} | {name}", body=f"{nav}<p>{label} at {name}.</p>") for path, label in menu.items()}
    return {f"http://{name}.test/{path}": page for path, page in ({"": html(name, body=nav)} | pages).items()}


def folders(project):
    found, waiting = {}, project.directory()["folders"]
    while waiting:
        folder = waiting.pop()
        found[folder["id"]] = folder
        waiting += folder["folders"]
    return found


def holder(project, url):
    [id_] = [id_ for id_, folder in folders(project).items() if url in urls(folder)]
    return id_


def urls(folder):
    return [page["url"] for page in folder["pages"]]


def test_two_crawls_with_corrections_a_changed_site_and_one_that_is_down(project, serve, findings):
    extras = {"zither": "Zither Recital", "private": "Quokka Ledger"}
    server = serve(site("alpha", MENU | extras) | site("beta", MENU) | site("gamma", MENU))
    project.proxy(server).crawl("http://alpha.test/,http://beta.test/,http://gamma.test/").check()
    ids = {path: holder(project, f"http://alpha.test/{path}") for path in MENU}
    assert len(set(ids.values())) == 4

    # The editor corrects the draft, with one suggestion of the report.
    [suggested] = [fixes["File it in a new folder"] for text, fixes in findings("unfiled") if "Zither" in text]
    corrections = f"""
        [[folder]]
        id = "{ids["venue"]}"
        name = "Out and About"
        merge = "{ids["kites"]}"

        [[page]]
        url = "alpha.test/private"
        exclude = true

        [[page]]
        url = "beta.test/sponsors"
        cross_list = "{ids["registration"]}"
    """
    project.write("curation.toml", corrections + suggested)
    project.write("out/site/CNAME", "directory.example")
    assert "Warning" not in project.webdir("build", project.store, "--curation", "curation.toml").check().stdout

    # A month on, beta has moved one page and dropped another, gamma is down, and delta joins the list.
    beta = {"tickets": "Registration", "venue": "Venue", "kites": "Kite Flying"}
    server.routes = site("alpha", MENU | extras) | site("beta", beta) | site("delta", MENU)
    server.routes["http://gamma.test/*"] = Reply("Down", 500)
    sites = ",".join(f"http://{name}.test/" for name in ("alpha", "beta", "gamma", "delta"))
    result = project.crawl(sites, "--curation", "curation.toml", RETRY_ENABLED=0).check()

    now = folders(project)
    assert now[ids["venue"]]["name"] == "Out and About"
    assert urls(now[ids["venue"]]) == [
        f"http://{name}.test/{path}" for name in ("alpha", "beta", "delta", "gamma") for path in ("venue", "kites")
    ]
    assert holder(project, "http://beta.test/tickets") == ids["registration"]
    assert urls(now["zither-recital"]) == ["http://alpha.test/zither"]
    assert project.directory()["redirects"] == {ids["kites"]: ids["venue"]}
    statuses = {site["id"]: site["status"] for site in project.directory()["sites"]}
    assert statuses == dict.fromkeys(["alpha.test", "beta.test", "delta.test"], "complete") | {"gamma.test": "stale"}

    files = {path: path.read_text(encoding="utf-8") for path in project.output.rglob("*") if path.is_file()}
    assert files[project.output / "CNAME"] == "directory.example"
    assert not [path for path, text in files.items() if "beta.test/registration" in text]
    assert not [path for path, text in files.items() if "test/private" in text or "quokka ledger" in text.lower()]
    assert any(ids["kites"] in str(path) and ids["venue"] in text for path, text in files.items())

    assert "page 2: no crawled page or link matches http://beta.test/sponsors" in result.stdout
    [(down, _)] = findings("sites")
    assert "gamma.test" in down and "stay published" in down
    changes = " ".join(text for text, _ in findings("changes"))
    assert "delta New" in changes and "The crawl did not find it" in changes


def test_someone_elses_folder_is_refused_before_anything_is_fetched(project, serve):
    server = serve({"/": html("Home")})
    project.write("out/site/notes.txt", "mine")
    assert "did not write" in project.crawl(server.url()).error()
    assert server.requests == []


def test_a_build_that_cannot_write_says_so_in_one_line(desk, project):
    desk.crawl(a={"faq": "FAQ"})
    desk.build()
    before = desk.files()

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    result = project.run("webdir", "build", desk.store, "-o", desk.output, preexec_fn=limit_files)
    assert "File too large" in result.error()
    assert desk.files() == before
