"""`ASKBACK_SCREENSHOT=docs/page.png pytest tests/service/page -k laptop` redraws the README's."""

import os
from io import BytesIO

from PIL import Image
from playwright.sync_api import expect


def test_a_noisy_conversation_fits_a_laptops_screen(visit, service_url, tmp_path):
    visitor = visit(service_url, 1280, 840, device_scale_factor=1.5).wait()
    visitor.say("Hi, I'd like some Italian food")
    visitor.page.get_by_label("Noise").fill("30")
    visitor.say("in the south")
    for title in ("Heard", "Belief", "Matches", "Decision"):
        expect(visitor.panel(title).get_by_role("heading")).to_be_in_viewport()

    visitor.box.blur()
    picture = Image.open(BytesIO(visitor.page.screenshot())).convert("RGB")
    path = os.environ.get("ASKBACK_SCREENSHOT", tmp_path / "page.png")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        path, optimize=True
    )
