from streamlit.testing.v1 import AppTest

from pages.review.example import example_review
from pages.review.file import ReviewFile
from tests.pages.driver import saved, text_of, widget


def loader_alone():
    from pages.components import content_loader, state

    state.refresh("Data")
    content_loader.item_content(state.require_review().tests[0])


def test_content_is_added_replaced_on_request_and_removed():
    path = saved(example_review())

    def content():
        return ReviewFile(path).load().tests[0].content

    app = AppTest.from_function(loader_alone, default_timeout=60)
    app.query_params["review"] = path.stem
    table = b"item,version,passage,text\nq1,French,Lis ceci,Nouveau\nQ99,French,,Perdu"
    app.run().file_uploader[0].upload("items.csv", table).run()
    assert 'No item of this test is named "Q99"' in text_of(app)
    assert "Q1, French, text Combien font 48 + 37 ? Nouveau" in text_of(app)
    french = content()["Q1"].versions["language=French"]
    assert (french.passage, french.text[:7]) == ("Lis ceci", "Combien")

    widget(app.button, "Use the new ones").click().run()
    assert content()["Q1"].versions["language=French"].text == "Nouveau"

    app.multiselect[0].select("Q1").run()
    widget(app.button, "Remove for good").click().run()
    assert "Q1" not in content()
    assert "None yet for Q1." in text_of(app)
