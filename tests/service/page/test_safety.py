"""A service that has a key, and a catalogue full of markup."""

import json

import pytest
import tomli_w
from playwright.sync_api import Error, expect

from tests.servers import Service

KEY = "open-sesame"


def marked(text):
    return f'<marquee onstart="alert(1)">{text}</marquee><img src=x>&amp;'


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    slots = {
        "name": {"role": "name"},
        "area": {"role": "search", "label": marked("area")},
        "constructor": {"role": "search"},  # Every JavaScript object has one.
        "note": {"role": "detail", "label": marked("note")},
    }
    texts = {key: marked(key) for key in ("noun", "about", "greeting")}
    description = {"format": 1, "name": "markup", **texts, "slots": slots}
    items = [
        {"name": marked(name), "area": marked(area), "constructor": "Orm", "note": marked("z" * 99)}
        for name, area in [("Anchor", "north"), ("Bellwether", "south")]
    ]
    (folder / "domain.toml").write_text(tomli_w.dumps(description))
    (folder / "catalogue.jsonl").write_text("\n".join(map(json.dumps, items)))
    with Service(folder, domain=folder, api_key=KEY) as service:
        yield service.url


def give_key(visitor, key):
    field = visitor.page.get_by_label("API key")
    field.fill(key)
    field.press("Enter")
    return visitor


def test_markup_is_shown_as_text(visit, url):
    visitor = give_key(visit(url, width=390), KEY).wait()
    expect(visitor.replies.first).to_contain_text(marked("greeting"))
    visitor.say(marked("me"))
    expect(visitor.log).to_contain_text(marked("me"))
    visitor.say("start over")
    visitor.say("help")
    visitor.reply_to(visitor.quick_replies.filter(has_text=marked("north")).click)
    for title in ("Heard", "Belief", "Matches"):
        expect(visitor.panel(title)).to_contain_text(marked("north"))
    visitor.say(marked("Anchor"))
    expect(visitor.log.get_by_role("article").last).to_contain_text(marked("note"))

    expect(visitor.page.locator("marquee, main img")).to_have_count(0)
    assert not visitor.scrolls_sideways()
    assert all(request.url.startswith(f"{url}/") for request in visitor.requests)


def test_the_browser_is_told_to_refuse_markup(visitor):
    with pytest.raises(Error, match="TrustedHTML"):
        visitor.page.evaluate("document.body.innerHTML = '<b>bold</b>'")
    visitor.page.close()
    visitor.faults.clear()  # The refusal is logged too.


def test_the_key_is_asked_for_until_right_and_kept_only_in_memory(visit, url):
    visitor = give_key(visit(url), "wrong")
    dialog = visitor.page.get_by_role("dialog")
    expect(dialog).to_contain_text("not accepted")
    assert give_key(visitor, KEY).wait().say("north")["turn"] == 1

    page = visitor.page
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert KEY not in page.evaluate("JSON.stringify(sessionStorage)")
    expect(page.get_by_label("API key")).to_have_value("")
    assert not any(KEY in request.url for request in visitor.requests)
    page.reload()
    expect(dialog).to_be_visible()
    expect(give_key(visitor, KEY).replies).to_have_count(2)


def test_the_key_can_be_given_after_cancelling(visit, url):
    visitor = visit(url)
    visitor.button("Cancel").click()
    expect(visitor.alert).to_contain_text("needs its API key")
    visitor.button("Try again").click()
    expect(give_key(visitor, KEY).replies).to_have_count(1)
