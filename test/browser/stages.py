#!/usr/bin/env python3
"""Checks the page of `--view-stages` in Chromium, with a real pointer.

Usage: stages.py ROPT [SCREENSHOT.png]
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

MARKUP = "</div></pre><script>window.broken = 1</script><img src=x onerror='window.broken = 1'>&amp;{title}"
FILLER = "".join(f"func.func @filler{n}(%x: i32) -> i32 {{\n  return %x : i32\n}}\n" for n in range(30))
SOURCE = f"""// {MARKUP}
func.func @mix(%x: i32, %y: i32) -> i32 {{
  %product = arith.muli %x, %y : i32
  %mixed = arith.xori %product, %y : i32
  return %mixed : i32
}}
{FILLER}func.func @far(%x: i32, %y: i32) -> i32 {{
  %both = arith.andi %x, %y : i32
  return %both : i32
}}
func.func @greet() {{
  vector.print str "{MARKUP}"
  return
}}
"""
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe --window-size=1800,700""".split()


class Browser:
    """One tab, driven through the DevTools protocol on a pair of pipes."""

    def __init__(self, profile: Path) -> None:
        # Chromium's sandbox refuses to start as root.
        flags = FLAGS + [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        command = ["sh", "-c", 'exec timeout 300 chromium "$@" 3<&0 4>&1 >&2', "sh", *flags, "about:blank"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0
        )
        self.unread = b""
        self.session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=tab, flatten=True)
        for domain in ("Page", "Network", "Runtime"):
            self.call(f"{domain}.enable")

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        while b"\0" not in self.unread:
            chunk = self.process.stdout.read(1 << 16)
            assert chunk, "Chromium has ended"
            self.unread += chunk
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        assert "result" in reply, reply
        return reply["result"]

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def point(self, column: str, text: str, click: bool = False) -> None:
        """Moves the pointer to the first line, or the heading, of a column that has `text`."""
        x, y = self.value(f"""{{
            const column = [...document.querySelectorAll("section")].find(it => it.firstChild.textContent == "{column}");
            const line = [...column.querySelectorAll("button, div")].find(it => it.textContent.includes("{text}"));
            line.scrollIntoView({{ block: "nearest" }});
            column.lastChild.scrollLeft = 0;
            const box = line.getBoundingClientRect();
            [box.left + 10, box.top + box.height / 2];
        }}""")
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind in ("mousePressed", "mouseReleased") if click else ():
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def lit(self) -> dict[str, str]:
        """For each column, the lines that are coloured and scrolled into view."""
        return self.value("""Object.fromEntries([...document.querySelectorAll("section")].map(column => {
            const frame = column.lastChild.getBoundingClientRect();
            const lines = [...column.querySelectorAll("div")].filter(line => {
                const box = line.getBoundingClientRect();
                const isColoured = getComputedStyle(line).backgroundColor != "rgba(0, 0, 0, 0)";
                return isColoured && box.height > 0 && box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1;
            });
            return [column.firstChild.textContent, lines.map(line => line.textContent.trim()).join("\\n")];
        }))""")

    def close(self) -> None:
        self.session = {}
        self.call("Browser.close")
        self.process.wait()


def check_text(browser: Browser, source: Path, page: Path) -> None:
    lines = browser.value('[...document.querySelector("pre").children].map(it => it.textContent)')
    assert lines == SOURCE.splitlines(), lines
    assert browser.value("document.title") == str(source)
    assert browser.value("[window.broken ?? 0, document.scripts.length, document.images.length]") == [0, 1, 0]
    assert [it["request"]["url"] for it in browser.seen("Network.requestWillBeSent")] == [page.as_uri()]


def check_pointing(browser: Browser) -> None:
    browser.point("source", "arith.muli")
    lit = browser.lit()
    assert "assembly" in lit and all("mul" in text and "xor" not in text for text in lit.values()), lit

    browser.point("source", "arith.andi")
    assert all("and" in text for text in browser.lit().values()), browser.lit()

    browser.point("assembly", "xor")
    assert browser.lit()["source"] == "%mixed = arith.xori %product, %y : i32", browser.lit()

    browser.point("source", "arith.muli", click=True)
    browser.point("source", "arith.xori")
    assert browser.lit() == lit, "a click holds the lines"
    browser.point("source", "arith.muli", click=True)
    browser.point("source", "arith.xori")
    assert "xor" in browser.lit()["assembly"], "a second click lets them go"

    kept = ["source", "lower", "isel", "assembly"]
    for column in [name for name in lit if name not in kept]:
        browser.point(column, column, click=True)
    browser.point("source", "arith.muli")
    assert [name for name, text in browser.lit().items() if text] == kept
    assert not browser.seen("Runtime.exceptionThrown")


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        source, page = Path(name, "<b>{columns}&amp;.mlir"), Path(name, "page.html")
        source.write_text(SOURCE)
        subprocess.run([sys.argv[1], "--view-stages", "--target=x86_64", source, "-o", page], check=True)
        browser = Browser(Path(name, "profile"))
        try:
            browser.open(page)
            check_text(browser, source, page)
            check_pointing(browser)
            for path in sys.argv[2:]:
                Path(path).write_bytes(base64.b64decode(browser.call("Page.captureScreenshot")["data"]))
        finally:
            browser.close()
    print("The page works")


if __name__ == "__main__":
    main()
