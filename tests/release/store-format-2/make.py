"""Wrote this folder's store, when format 2 was new. Run from the top of the repository."""

from pathlib import Path

from tests.support import write_store

MENU = "".join(f'<a href="/session/{number}">Session {number}</a>' for number in range(30))
HOME = f"""<title>Tide Days</title><script type="application/ld+json">{{"@type": "Event"}}</script>
<nav>{MENU}</nav><h1>Tide Days</h1><p>{"We meet by the sea. " * 20}</p>
<h2 id="fees">Fees</h2><table><caption>In euros</caption><tr><th><th colspan="2">Early<tr><td>Full<td><td>90</table>
<aside><h3>Dates</h3><ul><li>Papers: <s>1 May</s> <time datetime="2030-05-09">9 May</time></ul></aside>
<footer><a href="tel:+1555">Call</a> <a href="/print" rel="nofollow">Print</a></footer>"""
PRIVATE = '<meta name="robots" content="nosnippet, unavailable_after: 2999-01-01"><p>Not to be quoted'

store = Path(__file__).with_name("crawl.sqlite")
write_store(store, {"http://tides.example/": {"": HOME, "private": PRIVATE}}, started="2030-01-01T00:00:00+00:00")
Path(f"{store}.lock").unlink(missing_ok=True)
