"""Updates the gettext catalogues from the source, compiles them, and counts what they lack."""

import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from teamlore.system.language import FOLDER, LANGUAGES

SOURCE = Path(FOLDER).parent
# The calls that take a template, with the places of a singular and a plural one.
KEYWORDS = {"_": None, "gettext": None, "Message": None, "plural": (1, 2), "counted": (2, 3)}


def extracted() -> Catalog:
    template = Catalog()
    for path, _, text, _, _ in extract_from_dir(SOURCE, keywords=KEYWORDS):
        template.add(text, locations=[(path, 0)])
    return template


def location(language: str) -> Path:
    return Path(FOLDER, language, "LC_MESSAGES", "teamlore.po")


def saved(language: str) -> Catalog:
    with location(language).open("rb") as file:
        return read_po(file, locale=language)


def compiled(catalogue: Catalog) -> bytes:
    buffer = io.BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def untranslated(catalogue: Catalog) -> list[object]:
    missing = []
    for entry in catalogue:
        texts = entry.string if entry.pluralizable else [entry.string]
        if not all(texts):
            missing.append(entry.id)
    return missing


def update(language: str, template: Catalog) -> Catalog:
    catalogue = saved(language)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    with location(language).open("wb") as file:
        write_po(file, catalogue, width=None, ignore_obsolete=True, include_lineno=False)
    location(language).with_suffix(".mo").write_bytes(compiled(saved(language)))
    return catalogue


if __name__ == "__main__":
    template = extracted()
    for language in LANGUAGES:
        catalogue = update(language, template)
        missing = len(untranslated(catalogue))
        print(f"{language}: {missing} of {len(catalogue)} entries have no translation")
