import io
import re
from dataclasses import replace

import pytest
from PIL import Image as Picture

from pages.language import speaking
from pages.reports import packet
from pages.review.content.model import Image
from pages.review.example import example_review
from tests.browser.driver import click, settle, visit


def download(page, label, folder):
    with page.expect_download(timeout=60_000) as started:
        page.get_by_role("button", name=re.compile(f"(^| ){label}$")).first.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def opened(context, path):
    """The report in a tab of its own, with everything that it asked for or complained of."""
    tab, noise = context.new_page(), []
    tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or noise.append(request.url))
    tab.on("pageerror", lambda error: noise.append(str(error)))
    tab.on("console", lambda message: message.type == "error" and noise.append(message.text))
    tab.goto(path.as_uri())
    return tab, noise


def printed_pages(tab, paper):
    return len(re.findall(rb"/Type\s*/Page\b", tab.pdf(format=paper)))


def test_the_minutes_are_finalized_and_download_without_item_text(page, tmp_path):
    visit(page, "Report")
    click(page, "Open the example")
    assert "font un billion" in download(page, "Packet", tmp_path).read_text("utf-8")
    page.get_by_text("Leave out the secret item text").click()
    settle(page)
    assert "font un billion" not in download(page, "Packet", tmp_path).read_text("utf-8")
    assert "Mathematics,Q7,Not decided" in download(page, "CSV", tmp_path).read_text("utf-8-sig")

    click(page, "Run the trust check")
    click(page, "Finalize")
    page.get_by_label("Your name").fill("The chair")
    click(page, "Finalize the minutes")
    tab, noise = opened(page.context, download(page, "Minutes", tmp_path))
    assert printed_pages(tab, "A4") > 1
    text = tab.inner_text("body")
    assert re.search(r"Finalized on .* by The chair", text)
    assert text.count("In simulated tests like this one") == 2
    assert (tab.locator(".figure .scatterlayer").count(), noise) == (2, [])


@pytest.mark.parametrize(("build", "items", "figures"), [(packet.packet, 5, 5), (packet.blind_packet, 10, 0)])
@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_packet_prints_one_page_per_item_offline(blank_page, tmp_path, build, items, figures, language):
    review = example_review()
    test, name = review.tests[0], "<i>Français</i></script>"
    Picture.new("RGB", (600, 400), "gray").save(picture := io.BytesIO(), "png")
    more = {
        "passage": "The river runs down to the sea. " * 35,
        "image": Image("image/png", picture.getvalue()),
    }
    content = {
        item: replace(about, versions={label: replace(own, **more) for label, own in about.versions.items()})
        for item, about in test.content.items()
    }
    review = review.with_test(test.id, content=content, group_names={"language": {"French": name}})
    with speaking(language):
        (path := tmp_path / "packet.html").write_text(build(review), "utf-8")
    tab, noise = opened(blank_page.context, path)
    assert [printed_pages(tab, paper) for paper in ("A4", "Letter")] == [1 + items] * 2
    assert (tab.locator(".figure .scatterlayer").count(), noise) == (figures, [])
    assert (name in tab.locator(".legendtext").all_text_contents()) == bool(figures)
    assert tab.get_by_role("navigation").is_visible()
