"""Crawl the example sites and publish their directory in out/demo/site. Arguments go on to `webdir crawl`.

Nothing leaves this machine: the crawl goes through a proxy on loopback that answers from examples/sites.
"""

import os
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

EXAMPLES = Path(__file__).parent


class ExampleProxy(SimpleHTTPRequestHandler):
    """Answers a request for http://HOST/PATH with the file sites/HOST/PATH."""

    def translate_path(self, path: str) -> str:
        self.directory = str(EXAMPLES / "sites")
        return super().translate_path(path.removeprefix("http:/"))

    def log_message(self, *arguments: object) -> None:
        pass


def main() -> int:
    command = [
        *(Path(sys.executable).with_name("webdir"), "crawl", EXAMPLES / "sites.txt"),
        *("--store", "out/demo/crawl.sqlite", "--output", "out/demo/site"),
        *("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"),  # our own server needs no pauses
        *sys.argv[1:],
    ]
    print("Crawling six made-up conference sites. Their .example addresses will not open in a browser.", flush=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), ExampleProxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{proxy.server_port}"
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        return subprocess.call(command, env=environment | {"http_proxy": address, "https_proxy": address})


if __name__ == "__main__":
    sys.exit(main())
