"""The commands `model`, `model install` and `model remove`."""

import os

import click

from teamlore.cli import options, output
from teamlore.cli.words import _, translated
from teamlore.setup import model
from teamlore.setup.model import Recall


@click.group("model", params=options.common(), invoke_without_command=True)
def model_command() -> None:
    """Show, install or remove the model that adds meaning to recall.

    One model serves all of your repositories. Without one, everything works on keywords.
    """
    if click.get_current_context().invoked_subcommand is None:
        _report(model.recall())


@options.command("install")
@click.argument("source", metavar="[NAME|FOLDER]", default=model.DEFAULT)
def install_command(source: str) -> None:
    """Get a model from the Hugging Face hub or a folder.

    It takes a static model as it is, or derives word vectors from a sentence model.
    """
    folder = os.path.join(click.get_current_context().meta.get("directory", ""), source)
    if os.path.isdir(folder):
        source = folder
    _report(install(source))


@options.command("remove")
def remove_command() -> None:
    """Go back to keywords alone."""
    _report(model.remove())


model_command.add_command(install_command)
model_command.add_command(remove_command)


def install(source: str) -> Recall:
    output.note(_("Installing {source}…", source=source), "faint")
    return model.install(source, output.Progress("Deriving", "word vectors"))


def described(recall: Recall) -> str:
    """Return the end of the sentence "Recall is ..."."""
    if recall.by != "meaning":
        return _("by keywords only. {fix}", fix=translated(recall.fix))
    text = _(
        "by keywords and meaning, with {model} (licence: {licence})",
        model=recall.model,
        licence=recall.licence,
    )
    if recall.fix:
        return f"{text}. {translated(recall.fix)}"
    return text


def _report(recall: Recall) -> None:
    output.result(recall, [_("Recall is {recall}", recall=described(recall))])
