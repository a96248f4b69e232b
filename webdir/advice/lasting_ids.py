"""Giving the model's folders the ids that links and curation rules already use."""

from collections.abc import Sequence
from dataclasses import replace

from webdir.advice.tree_request import ProposedFolder
from webdir.directory.advised.advice_file import AdvisedFolder
from webdir.directory.folder_ids import discovered_id
from webdir.directory.model import Folder, walk
from webdir.text.phrases import bare

SAME_PURPOSE = 0.5
"""The least likeness of two folders that are one. The same name is enough, and so is half of their pages."""


def with_lasting_ids(proposed: Sequence[ProposedFolder], draft: list[Folder], sample: set[str]) -> list[AdvisedFolder]:
    """A folder of the same purpose as one of the draft's takes its id. `sample` is the sites that the model saw."""
    drafted = [folder for folder, _ in walk(draft)]
    claims = []
    for one in proposed:
        for folder in drafted:
            likeness = _likeness(one, folder, sample)
            if likeness >= SAME_PURPOSE:
                claims.append((likeness, one.folder.id, folder.id))
    ids: dict[str, str] = {}
    for _, provisional, lasting in sorted(claims, key=lambda claim: -claim[0]):
        if provisional not in ids and lasting not in ids.values():
            ids[provisional] = lasting

    taken = {folder.id for folder in drafted}
    for one in proposed:
        if one.folder.id not in ids:
            ids[one.folder.id] = discovered_id(one.folder.name, {*taken, *ids.values()})
    return [replace(one.folder, id=ids[one.folder.id], parent=ids.get(one.folder.parent, "")) for one in proposed]


def _likeness(proposed: ProposedFolder, drafted: Folder, sample: set[str]) -> float:
    """Dice's coefficient of the sites on which they agree, and more if they have one name."""
    pages = {(entry.site, entry.url) for entry in drafted.entries if entry.site in sample}
    agreeing = len({site for site, _ in pages & proposed.pages})
    sizes = len({site for site, _ in pages}) + len({site for site, _ in proposed.pages})
    likeness = 2 * agreeing / sizes if sizes else 0
    return likeness + SAME_PURPOSE if bare(drafted.name) == bare(proposed.folder.name) else likeness
