from playwright.sync_api import expect

from tests.servers import Service
from tests.service.backends import Backend, with_url

BOOKING = "book a table at Baan Mali for two people tomorrow at 8pm"


def test_the_page_stands_in_for_the_backend_and_says_so(visitor):
    visitor.say(BOOKING)
    visitor.button("Yes").click()
    expect(visitor.replies.last).to_contain_text("The reference is DEMO")
    expect(visitor.log).to_contain_text("Nothing real is done")
    expect(visitor.reload().replies).to_have_count(4)


def test_it_leaves_a_real_backends_call_alone_and_moves_among_domains(visit, tmp_path):
    with Backend() as backend:
        backend.answer = lambda call: (503, {})
        with Service(tmp_path, domain=f"{with_url(tmp_path, backend.url)},hotels") as service:
            visitor = visit(service.url).wait()
            visitor.choose("Domain", "restaurants,hotels")
            expect(visitor.quick_replies).to_have_text(["restaurant", "hotel", "Help"])
            visitor.say(BOOKING)
            assert visitor.say("yes")["call"]
            reply = visitor.say("and a cheap hotel in the north")
            assert (reply["turn"], reply["domain"], bool(reply["call"])) == (3, "hotels", True)
            expect(visitor.log).not_to_contain_text("stands in")
