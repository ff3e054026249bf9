"""Runs the dashboard's pages without a browser."""

import html
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from pages.review import library
from pages.review.file import ReviewFile

PAGES = Path(__file__).resolve().parents[2] / "pages"


def saved(review):
    with library.new_file() as path:
        ReviewFile(path).create(review)
    return path


def open_page(name, review=None, /, **place):
    app = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=120)
    app.query_params.update(place | ({"review": saved(review).stem} if review else {}))
    app.run()
    return go(app, name)


def go(app, name):
    app.switch_page(str(PAGES / f"{name}.py")).run()
    assert not app.exception
    return app


def text_of(app):
    """The sentences, tables and messages on the page."""
    pieces = [element.proto.body for element in app.get("html")]
    pieces += [
        element.value.replace("\\", "") for element in (*app.info, *app.error, *app.success, *app.caption)
    ]
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", " ".join(pieces))).split())


def widget(elements, label):
    return next(element for element in elements if element.label == label)
