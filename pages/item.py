"""What happens in this item, and why was it flagged?"""

import streamlit as st

from pages.components import item_view, state, widgets
from pages.components.place import short_id
from pages.language import _, speaking
from pages.reports import html
from pages.text import past, wording

with speaking(state.language()):
    case = widgets.heading(_("Item"), translated=True)
    item = state.item(case)
    state.move(item=short_id(item))  # so that it stays when the comparison is switched

    item_view.navigator(case, item)
    if state.place().view == item_view.GRID:
        item_view.flagged_grid(case)
        st.stop()

    widgets.say(wording.item_sentence(case, item), "lead")
    widgets.say(past.status(case.test, item) and _("This is a field-test item."), "aside")
    for sentence in past.sentences(case.test, item):
        widgets.say(sentence, "past")
    picture, words = st.columns([11, 9], gap="large")
    with picture:
        width = item_view.curves_with_options(case, item, words)
    with words:
        st.html(html.letters(case, item))
        if content := html.content(case, item):
            st.html(content)
        item_view.facts(case, item)

    item_view.letters_explained(case, item)
    item_view.what_removal_does(case, item)
    item_view.wrong_options(case, item, width)
