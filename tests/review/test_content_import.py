import io
from dataclasses import replace

import PIL.Image
import pytest

from difcore.export import to_csv, to_excel
from difcore.reading.source import Source
from pages.review.content.delivery import missing_versions, read_content
from pages.review.content.merge import merge
from pages.review.content.model import ItemContent, Version
from pages.review.content.table import template
from pages.review.copies import reviewers_copy
from pages.review.example import example_review
from pages.text.wording import sentences

REVIEW = example_review()
FULL = REVIEW.tests[0]
BARE = replace(FULL, content={})


def table(text):
    return Source("items.csv", text.encode())


def image(name, size=(40, 30), color="red", mode="RGB", kind="png", **options):
    data = io.BytesIO()
    PIL.Image.new(mode, size, color).save(data, kind, **options)
    return Source(name, data.getvalue())


def load(test, *files, overwrite=False):
    delivery = read_content(test, files)
    content, clashes = merge(test, delivery.pieces, overwrite=overwrite)
    return replace(test, content=content), sentences(delivery.notes), clashes


def pixels(test, item, version=""):
    return PIL.Image.open(
        io.BytesIO(test.content[item].versions[version and f"language={version}"].image.data)
    )


AWKWARD = Version(
    "Line one\n\nLine two; “quoted”, and | barred",
    "=1+1",
    ("-x", "1.50", "", "007", "NA", "A) yes", "@home"),
    "B",
    "你好 مرحبا",
)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("into", ["bare", "full"])
def test_the_template_loads_back_to_the_same_content(suffix, into):
    content = FULL.content | {
        "Q1": ItemContent({"": AWKWARD}, "+ and −"),
        "Q2": ItemContent({"": AWKWARD, "language=French": replace(AWKWARD, text="Autre")}),
    }
    test = replace(FULL, content=content, group_names={"language": {"French": "Français"}})
    frame = template(test)
    data = to_csv(frame).encode("utf-8-sig") if suffix == "csv" else to_excel({"Items": frame})
    start = test if into == "full" else replace(test, content={})
    loaded, notes, clashes = load(start, Source(f"items.{suffix}", data))
    assert (loaded.content, notes, clashes) == (content, "", ())
    assert "Français" in set(frame["Version"])


def test_an_empty_template_has_a_row_per_group_and_adds_nothing():
    frame = template(BARE, "language")
    assert frame[["Item", "Version"]][:3].to_numpy().tolist() == [
        ["Q1", "English"],
        ["Q1", "French"],
        ["Q2", "English"],
    ]
    loaded, notes, _ = load(BARE, table(to_csv(frame)))
    assert not loaded.content
    assert "holds no content" in notes


@pytest.mark.parametrize(
    "text",
    [
        "item,text,A,B,C,key,area\nQ7,Why?,x,y,z,B,Number",
        "Item ID;Question;Choice 1;Choice 2;Choice 3;Correct answer;Content Area\n q 07 ;Why?;x;y;z;y;Number",
        "Question,STEM,options,Answer,Domain\nq_7,Why?,x | y | z,B,Number",
        'Aufgabe,item_text,Options,key,topic\nQ7,Why?,"A. x\nB. y\nC. z",B,Number',
        "item,text,options,key,area\nQ7,Why?,(a) x (b) y (c) z,B,Number",
        "item,text,options,key,area\nQ7,Why?,x; y; z,B,Number",
    ],
)
def test_tables_as_people_type_them(text):
    loaded, notes, _ = load(BARE, table(text))
    assert loaded.content == {"Q7": ItemContent({"": Version("", "Why?", ("x", "y", "z"), "B")}, "Number")}
    assert not notes


@pytest.mark.parametrize(
    "text",
    [
        "item,language,text,key\nQ1,english,One,A\nQ1,FRANÇAIS,Un,A",
        "item,version,text,key\nQ1,English,One,A\n,French,Un,A",
        "item,Text (English),French text,key\nQ1,One,Un,A",
        "item,English,Français,key\nQ1,One,Un,A",
    ],
)
def test_versions_in_rows_or_columns_by_label_or_name(text):
    loaded, notes, _ = load(replace(BARE, group_names={"language": {"French": "Français"}}), table(text))
    assert loaded.content["Q1"].versions == {
        "language=English": Version(text="One", key="A"),
        "language=French": Version(text="Un", key="A"),
    }
    assert not notes


@pytest.mark.parametrize(("other", "key"), [("20", "A"), ("2", "C"), ("B", "")])
def test_the_other_keys_tell_whether_a_number_is_a_text_or_a_place(other, key):
    loaded, notes, _ = load(BARE, table(f"item,options,key\nQ1,3|4|5,3\nQ2,10|20|30,{other}"))
    assert loaded.content["Q1"].versions[""].key == key
    assert ("Give its letter" in notes) == (not key)


def test_everything_that_was_left_out_is_listed():
    text = 'item,version,text,options,author\nQ1,English,a,"1, 2",me\nQ99,,b,,\nQ2,German,c,,\n,,orphan,,'
    files = table(text), image("Q98.png"), Source("Q3.svg", b"<svg/>"), Source("Q4.png", b"<svg/>")
    loaded, notes, _ = load(BARE, *files, Source("other.csv", b"x1,y1\nfoo,bar"))
    assert list(loaded.content) == ["Q1"]
    for word in (
        "Q99",
        "German",
        "orphan",
        "author",
        "options of Q1",
        "Q98.png",
        "Q3.svg",
        "Q4.png",
        "other.csv",
    ):
        assert word in notes
    assert missing_versions(loaded) == ["Q1 (French)"]


def test_similar_names_are_not_confused():
    test = replace(BARE, source=replace(BARE.source, items=("Q1.1", "Q11", "ab", "AB")))
    loaded, notes, _ = load(test, table("item,text\nq1_1,first\nq 11,second\nAB,third\nAb,fourth"))
    texts = {item: about.versions[""].text for item, about in loaded.content.items()}
    assert texts == {"Q1.1": "first", "Q11": "second", "AB": "third"}
    assert '"Ab"' in notes


def test_text_and_images_add_up_in_either_order():
    text, pictures = (
        table("item,English,French\nQ1,One,Un"),
        (image("q1.PNG"), image("Q1 - french.png", color="blue")),
    )
    together = load(BARE, *pictures, text)[0]
    assert load(load(BARE, *pictures)[0], text)[0].content == together.content
    assert load(load(load(BARE, text)[0], pictures[1])[0], pictures[0])[0].content == together.content
    assert [each.text for each in together.content["Q1"].versions.values() if each.text == "Un"] == ["Un"]
    assert set(together.content["Q1"].versions) == {"language=English", "language=French"}
    assert pixels(together, "Q1", "English").getpixel((0, 0)) == (255, 0, 0)
    assert pixels(together, "Q1", "French").getpixel((0, 0)) == (0, 0, 255)


def test_a_second_table_replaces_nothing_unasked():
    second = table("item,version,text,passage\nQ1,French,Nouveau,Lis ceci")
    old = FULL.content["Q1"].versions["language=French"]
    kept, _, clashes = load(FULL, second)
    assert kept.content["Q1"].versions["language=French"] == replace(old, passage="Lis ceci")
    assert [(each.present, each.piece.value) for each in clashes] == [(old.text, "Nouveau")]
    assert load(FULL, second, overwrite=True)[0].content["Q1"].versions["language=French"].text == "Nouveau"


def test_an_item_given_twice_is_a_clash():
    loaded, _, clashes = load(BARE, table("item,text\nQ1,first\nq1,second"))
    assert (loaded.content["Q1"].versions[""].text, clashes[0].piece.value) == ("first", "second")


def test_images_come_out_small_upright_and_bare():
    exif = PIL.Image.Exif()
    exif.update({0x0112: 6, 0x013B: "A photographer"})
    files = (
        image("Q1.png", (4000, 100)),
        image("Q2.jpg", kind="jpeg", exif=exif),
        image("Q3.png", mode="RGBA", color=(0, 0, 0, 0)),
        image("Q4.png", mode="I;16", color=32768),
        image("Q5.png", (8000, 7000), 0, "1"),
        Source("Q6.png", image("", (400, 300)).content[:200]),
    )
    loaded, notes, _ = load(BARE, *files)
    assert (pixels(loaded, "Q1").size, pixels(loaded, "Q2").size) == ((2000, 50), (30, 40))
    assert not pixels(loaded, "Q2").getexif()
    assert [pixels(loaded, item).getpixel((0, 0))[0] for item in ("Q3", "Q4")] == [255, 128]
    assert "Q5.png has more than 50 million pixels" in notes
    assert "Q6.png is damaged" in notes


def test_a_reviewers_copy_takes_content():
    copy = replace(reviewers_copy(REVIEW).tests[0], content={})
    assert list(load(copy, image("Q1_French.png"))[0].content["Q1"].versions) == ["language=French"]
