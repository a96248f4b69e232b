"""Chromium and Firefox behind one small interface, so that a test runs in both.

Playwright drives Chromium. It cannot drive Debian's Firefox, so Mozilla's own client, Marionette, does.
"""

import time

_VISIBLE = "[...document.querySelectorAll(given)].filter((element) => element.checkVisibility())"


class Browser:
    def texts(self, selector):
        """Of the visible elements."""
        return self.run(f"return {_VISIBLE}.map((element) => element.textContent.trim())", selector)

    def expect(self, selector, expected):
        """Wait until the visible elements have these texts."""
        self.wait(lambda: self.texts(selector), expected)

    def wait(self, read, expected):
        deadline = time.monotonic() + 30
        while read() != expected and time.monotonic() < deadline:
            time.sleep(0.05)
        assert read() == expected, f"{read()} is not {expected}"

    def search(self, query):
        self.run("const box = document.querySelector('[name=q]'); box.focus(); box.select()")
        self.type(query)

    def choose(self, name, label):
        self.run(f"{_VISIBLE}[0].focus()", f"select[name={name}]")
        labels = f"return [...{_VISIBLE}[0].options].map((option) => option.text)"
        self.wait(lambda: label in self.run(labels, f"select[name={name}]"), True)
        place = self.run(labels, f"select[name={name}]").index(label)
        change = f"select.selectedIndex = {place}; select.dispatchEvent(new Event('input'))"
        self.run(f"const [select] = {_VISIBLE}; {change}", f"select[name={name}]")

    def focused(self):
        """The name of the field or the text of the link that has the focus."""
        return self.run("return document.activeElement.name || document.activeElement.textContent")

    def hold_back(self, pattern):
        """Keep the page from loading the files that match until `release` is called."""
        script = """
            const append = document.head.append.bind(document.head);
            window.held = [];
            window.release = () => { document.head.append = append; append(...window.held) };
            document.head.append = (script) => script.src.match(given) ? window.held.push(script) : append(script);
        """
        self.run(script, pattern)

    def release(self):
        self.run("window.release()")


class Chromium(Browser):
    def __init__(self, page):
        self._page = page
        self._input = page.context.new_cdp_session(page)

    def open(self, url):
        self._page.goto(url)

    def back(self):
        self._page.go_back()

    def run(self, script, given=None):
        return self._page.evaluate(f"(given) => {{ {script} }}", given)

    def click(self, selector):
        self._page.locator(f"{selector} >> visible=true").last.click()

    def type(self, text):
        self._page.keyboard.insert_text(text)

    def press(self, key):
        self._page.keyboard.press(key)

    def compose(self, text):
        self._input.send(
            "Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)}
        )

    def press_while_composing(self, key):
        self._input.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229})

    def commit(self, text):
        self._input.send("Input.insertText", {"text": text})


class Firefox(Browser):
    _KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "ArrowUp": "\ue013", "ArrowDown": "\ue015"}  # noqa: RUF012

    def __init__(self, client):
        self._client = client

    def open(self, url):
        self._client.navigate(url)

    def back(self):
        self._client.go_back()

    def run(self, script, given=None):
        return self._client.execute_script(f"const [given] = arguments; {script}", [given], sandbox=None)

    def click(self, selector):
        self.run(f"return {_VISIBLE}.at(-1)", selector).click()

    def type(self, text):
        self._client.get_active_element().send_keys(text)

    def press(self, key):
        key = self._KEYS.get(key, key)
        self._client.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def compose(self, text):
        script = """
            ime.setPendingCompositionString(given);
            ime.appendClauseToPendingComposition(given.length, ime.ATTR_RAW_CLAUSE);
            ime.flushPendingComposition();
        """
        self._as_input_method(script, text)

    def press_while_composing(self, key):
        self._as_input_method("ime.keydown(new window.KeyboardEvent('', { key: given, keyCode: 229 }))", key)

    def commit(self, text):
        self._as_input_method("ime.commitCompositionWith(given)", text)

    def _as_input_method(self, script, given):
        """Through the interface that Firefox offers to real ones."""
        start = """
            const [given] = arguments;
            window.ime ??= Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
            const { ime } = window;
            ime.beginInputTransactionForTests(window);
        """
        with self._client.using_context("chrome"):
            self._client.execute_script(start + script, [given])
