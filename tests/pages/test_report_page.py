from pages.reports import minutes, packet
from pages.review import library
from pages.review.copies import reviewers_copy
from pages.review.example import example_review
from pages.review.file import ReviewFile
from tests.pages.driver import open_page, text_of, widget

EXAMPLE = example_review()


def test_without_a_review_the_page_says_what_to_do():
    assert "No review is open" in text_of(open_page("report"))


def test_no_report_is_built_until_it_is_asked_for(monkeypatch):
    built = []
    for module in (packet, minutes):
        monkeypatch.setattr(module, "render", lambda name, *_, **__: built.append(name))
    app = open_page("report", reviewers_copy(EXAMPLE))
    assert len(app.get("download_button")) == 5
    assert "mixes in 5 unflagged items" in text_of(app)
    assert not built


def test_finalizing_needs_a_name_and_is_saved():
    app = open_page("report", EXAMPLE)
    assert "5 items will be recorded as still open" in text_of(app)
    widget(app.button, "Finalize the minutes").click().run()
    assert "Give your name first" in text_of(app)
    widget(app.text_input, "Your name").set_value("The chair")
    widget(app.button, "Finalize the minutes").click().run()
    assert "The minutes were finalized on" in text_of(app)
    assert ReviewFile(library.path_of(library.listings()[0].id)).load().finalized.entered_by == "The chair"
