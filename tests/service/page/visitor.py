"""The page as its user finds things on it: by role and label."""

from playwright.sync_api import expect

TURN = "**/turn?explain=true"

expect.set_options(timeout=20_000)


class Visitor:
    def __init__(self, page, url):
        self.page = page
        self.faults = []
        self.requests = []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._note)
        page.on("request", lambda request: self.requests.append(request))
        page.goto(url)
        self.box = page.get_by_label("Your message")
        self.log = page.get_by_role("log")
        self.alert = page.get_by_role("alert")
        self.replies = self.log.locator(".bubble.system")
        self.quick_replies = page.get_by_role("group", name="Quick replies").get_by_role("button")
        self.turn_title = page.locator("#turn-title")

    def _note(self, message):
        # The browser also logs each refusal that a test provokes.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def panel(self, title):
        return self.page.locator(".panel", has=self.page.get_by_role("heading", name=title))

    def wait(self):
        expect(self.page.get_by_role("button", name="Send", exact=True)).to_be_enabled()
        return self

    def reload(self):
        self.page.reload()
        return self.wait()

    def choose(self, label, value):
        self.page.get_by_label(label, exact=True).select_option(value)
        self.wait()

    def send(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def say(self, text):
        return self.reply_to(lambda: self.send(text))

    def reply_to(self, action):
        """The service's reply, once the page shows it."""
        with self.page.expect_response(TURN) as exchange:
            action()
        self.wait()
        return exchange.value.json()

    def alter_replies(self, url=TURN, **fields):
        """For what no particular model can be relied on to say."""

        def alter(route):
            route.fulfill(json=route.fetch().json() | fields)

        self.page.route(url, alter)

    def scrolls_sideways(self):
        return self.page.evaluate(
            """[document.documentElement, ...document.querySelectorAll(".messages, .panels")]
                .some((part) => part.scrollWidth > part.clientWidth)"""
        )
