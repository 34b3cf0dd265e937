"""Keyboards, screen readers, phones and dark rooms."""

import re

import pytest
from playwright.sync_api import expect


def test_a_conversation_needs_only_the_keyboard(visitor):
    keyboard = visitor.page.keyboard
    expect(visitor.box).to_be_focused()
    keyboard.press("Shift+Tab")
    assert visitor.reply_to(lambda: keyboard.press("Enter"))["action"] == "help"
    expect(visitor.box).to_be_focused()
    visitor.reply_to(lambda: keyboard.type("thai\n"))
    visitor.button("Inspect turn 1").press("Enter")
    expect(visitor.page.get_by_role("region", name="Turn 1 of 2")).to_be_focused()


def test_every_control_has_a_name(visitor):
    visitor.say("tell me about Baan Mali")
    outline = visitor.page.locator("body").aria_snapshot()
    controls = re.findall(r"- '?(?:button|combobox|slider|textbox)(.*)", outline)
    assert len(controls) > 10
    assert [control for control in controls if not re.match(r' "[A-Za-z]', control)] == []


@pytest.mark.parametrize("width", [320, 390, 900])
def test_narrow_screens(visit, service_url, width):
    visitor = visit(service_url, width, 700).wait()
    visitor.choose("Domain", "tourist")
    visitor.say("tell me about Acqua Salata")
    visitor.say("w" * 300)
    assert not visitor.scrolls_sideways()
    expect(visitor.box).to_be_in_viewport(ratio=1)
    expect(visitor.replies.last).to_be_in_viewport()
    visitor.button("Inspect turn 2").click()
    expect(visitor.panel("Heard")).to_be_in_viewport()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_colours_follow_the_system(visit, service_url, scheme):
    body = visit(service_url, color_scheme=scheme).wait().page.locator("body")
    colours = body.evaluate("b => ['color', 'backgroundColor'].map(p => getComputedStyle(b)[p])")
    text, background = (sum(map(int, re.findall(r"\d+", colour))) for colour in colours)
    assert (text - background) * (1 if scheme == "dark" else -1) > 500
