"""The page words its messages with its own buttons and fields."""

from pathlib import Path
from string import Formatter

from babel.messages.extract import extract_from_dir

import teamlore
from teamlore.model.messages import Message
from teamlore.web import wording


def test_each_reworded_message_exists_and_has_the_values_that_the_page_uses():
    package = Path(teamlore.__file__).parent
    found = extract_from_dir(package, keywords={"Message": None})
    templates = {template for _file, _line, template, _comments, _context in found}
    for template, page_template in wording.PAGE_TEMPLATES.items():
        assert template in templates
        assert fields_of(page_template) <= fields_of(template)


def fields_of(template):
    return {name for _text, name, _format, _conversion in Formatter().parse(template) if name}


def test_a_message_is_reworded_inside_another_but_a_persons_text_is_not():
    hint = "Move the detail to --body."
    message = Message("{title} is too long.", title=hint) + " " + Message(hint)
    assert wording.for_the_page(message) == f"{hint} is too long. Move the detail to the text."
