"""Nothing leaves the machine, and users' text stays text. In CI this runs against the installed wheel."""

import http.client
import os
import signal
import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PAGES, Server, click, free_port, load, settle, visit
from tests.simulated import responses

# Even a name that took effect would reach no further than a closed port of this machine.
BAIT = f"http://127.0.0.1:{free_port()}/bait"
ITEMS = [
    f"![]({BAIT})",
    f"<img src={BAIT}>",
    "=1+1",
    "a_b_c *d* $5 and $6",
    f'<a href="{BAIT}">x</a>',
    ":smile: %{x} www.bait.test",
]
ITEMS = [f"{name} {copy}" for copy in range(4) for name in ITEMS]
GROUPS = {"R": f"<i>![]({BAIT})", "F": f"[x]({BAIT})</script>"}
MARKUP = (
    "img[src*=bait], a[href*=bait], a[*|href*=bait], .katex, em, [data-testid=stMain] i, tspan[style*=italic]"
)


def test_a_full_visit_with_hostile_names(browser, server, tmp_path):
    frame = responses((3000, 3000), 24, harder={number: (-1) ** number for number in range(1, 7)})
    frame = frame.drop(columns="ability").rename(
        columns={f"Q{n}": name for n, name in enumerate(ITEMS, start=1)}
    )
    frame.assign(group=frame.group.map(GROUPS)).to_csv(file := tmp_path / "![x](bait)_a_.csv", index=False)
    requests = []

    def check():
        assert page.locator(MARKUP).count() == 0
        assert "😄" not in page.locator("body").inner_text()
        assert page.get_by_test_id("stAlertContentError").count() == 0

    # The page's own policy would block such requests; it is lifted to see whether any is attempted.
    with browser.new_context(bypass_csp=True, viewport={"width": 1280, "height": 720}) as context:
        context.on("request", lambda request: requests.append(request.url))
        page = context.new_page()
        page.on("websocket", lambda websocket: requests.append(websocket.url))
        page.goto(server.at())
        load(page, file, reference=GROUPS["R"])
        for title in (title for title in PAGES if title != "Overview"):
            visit(page, title)
            check()

        visit(page, "Item")
        sentences = []
        for _ in range(6):
            sentences.append(page.locator(".lead").inner_text())
            check()
            click(page, "Next")
        assert {sentence.split(" is ")[0] for sentence in sentences} == set(ITEMS[:6])
        page.get_by_text("All flagged").click()
        settle(page)
        check()

        visit(page, "Meeting")
        page.get_by_label("Recorded by").fill(ITEMS[1])
        page.keyboard.press("Enter")
        settle(page)
        click(page, "Start the meeting")
        page.get_by_label("Reason").fill(ITEMS[0] + ITEMS[1])
        click(page, "Remove")
        click(page, "History")
        expect(page.get_by_role("cell", name=ITEMS[0] + ITEMS[1])).to_be_visible()
        check()

        page.keyboard.press("Escape")
        visit(page, "Report")
        reports = [tmp_path / f"{name}.html" for name in ("Packet", "Draft minutes")]
        for report in reports:
            with page.expect_download(timeout=90_000) as download:
                page.get_by_role("button", name=report.stem).first.click()
            download.value.save_as(report)
        for report in reports:
            page.goto(report.as_uri())
            assert page.locator("img[src*=bait], a[href*=bait], a[*|href*=bait]").count() == 0
            assert ITEMS[1] in page.locator("body").inner_text()

    assert {urlsplit(url).netloc for url in requests if url.startswith(("http", "ws"))} == {
        f"127.0.0.1:{server.port}"
    }


def answer(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=20)
    connection.request(
        "GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()}
    )
    return connection.getresponse()


UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec_WebSocket_Version": "13",
    "Sec_WebSocket_Key": "A" * 22 + "==",
}


def cookie_of(server):
    return answer(server, f"/?token={server.token}").headers["Set-Cookie"].split(";")[0]


@pytest.mark.parametrize("path", ["/", "/item", "/favicon.png", "/_stcore/health", "/_stcore/stream"])
def test_a_foreign_host_is_refused_and_so_is_anyone_without_the_secret(server, path):
    headers, cookie = UPGRADE if path.endswith("stream") else {}, cookie_of(server)
    assert answer(server, path, Cookie=cookie, **headers).status in (101, 200)
    assert answer(server, path, Cookie=cookie, Host="foreign.test", **headers).status in (400, 403)
    for wrong in ("", cookie[:-1], cookie.split("=")[0] + "="):
        assert answer(server, f"{path}?token=%C3%A9{server.token[1:]}", Cookie=wrong, **headers).status == 403


def test_downloads_and_uploads_need_the_secret_which_no_page_or_report_holds(page, server, browser):
    requests = []
    page.on("request", requests.append)
    page.locator("input[type=file]").first.set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n"}
    )
    page.get_by_role("button", name="Cancel", exact=True).click()  # the uploader has a Cancel of its own
    click(page, "Open the example")
    visit(page, "Report")
    with page.expect_download() as download:
        page.get_by_role("button", name="Draft minutes").click()
    media, upload = download.value.url, next(each.url for each in requests if each.method == "PUT")
    assert page.request.get(media).ok
    shown = (
        page.url,
        page.content(),
        page.evaluate("document.cookie"),
        download.value.path().read_text("utf-8"),
    )
    assert not any(server.token in each for each in shown)
    with browser.new_context() as stranger:
        assert (stranger.request.get(media).status, stranger.request.put(upload, data="x").status) == (
            403,
            403,
        )
        (other := stranger.new_page()).goto(page.url)
        assert "DIF Review is private" in other.inner_text("body") and "Example" not in other.content()


def test_it_listens_on_one_loopback_address_whatever_the_environment_says(tmp_path):
    with Server(tmp_path, env={"STREAMLIT_SERVER_ADDRESS": "127.0.0.2"}) as running, socket.socket() as probe:
        probe.settimeout(2)
        assert probe.connect_ex(("127.0.0.2", running.port)) != 0


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_stops_it_cleanly_and_leaves_no_temporary_file(blank_page, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    frame = responses((20_000, 20_000), 20).drop(columns="ability")
    frame.to_csv(file := tmp_path / "large.csv", index=False)
    assert file.stat().st_size > 2**20  # an upload this large passes through a temporary file
    with Server(tmp_path / "reviews", env={"TMPDIR": str(temporary)}) as running:
        blank_page.goto(running.at())
        load(blank_page, file, reference="R")
        running.process.send_signal(signal.SIGINT)
        assert running.process.wait(20) in (0, 130)
        assert "Traceback" not in running.output()
    assert list(temporary.rglob("*")) == []
