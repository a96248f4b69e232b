"""The record of features for a section and a topic that it might belong to."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from webdir.analysis.sections.section import Section
from webdir.directory.purpose.comparison import Comparison
from webdir.directory.purpose.linkage import Numbers
from webdir.directory.purpose.standing import Standing
from webdir.directory.purpose.vectors import Floats

WORTH_SCORING = 0.15


class Features(NamedTuple):
    """Each holds a value for every pair that is scored. "Others" are the pages that other sites have in the topic."""

    # What the vocabulary says. `Reading` explains the first ten.
    named: Floats
    named_first: Floats
    named_by_url: Floats
    labels_agreeing: Floats
    named_jointly: Floats
    label_explained: Floats
    named_on_other_kind: Floats
    names_narrower: Floats
    cues: Floats
    subheading: Floats
    spelled_like: Floats  # its labels share character n-grams with a phrase
    meant_like: Floats  # or lie close to one by their embeddings
    worded_like: Floats  # its text shares words with the phrases and cues
    claim: Floats  # the strongest of all that its labels say
    names_broader: Floats  # it is named as the purpose's parent
    names_part: Floats  # or as one of its children
    listed_by_broader: Floats  # the site's page for the parent links to it, the earlier the more

    # How like the others it is. These need no language.
    labels_nearest: Floats
    meaning_mean: Floats
    address_mean: Floats
    text_nearest: Floats
    text_mean: Floats
    likeness: Floats  # of labels, address and text together
    mutual_best: Floats  # the share of the others that are more like it than like any other page of its site
    shared_parent: Floats  # the share of the others that stand beneath the same topic as it does
    beneath_topic: Floats  # the section above it is in this topic

    # The topic.
    topic_share: Floats
    topic_sites: Floats
    topic_prominence: Floats
    topic_cohesion: Floats
    is_discovered: Floats
    familiarity: Floats
    has_embeddings: Floats

    # The section.
    prominence: Floats
    url_depth: Floats
    label_words: Floats
    has_number: Floats
    is_item: Floats
    text_length: Floats

    # Its rivals: the site's other pages for this topic, and its own other topics.
    fit: Floats  # claim and likeness together
    lead: Floats  # over the best of the site's other pages that has no better topic
    rival_page: Floats
    rival_page_named: Floats
    rival_page_worded: Floats
    rival_topic: Floats
    rival_topic_named: Floats
    rival_shared_topic: Floats  # among those that other sites have too
    rival_topic_share: Floats
    sites_have_both: Floats


Grids = dict[str, Floats]
"""Features by name, each with a row for each of one site's sections and a column for each topic, or just one."""


def candidates(comparison: Comparison, standing: Standing, site: int) -> tuple[Numbers, Numbers, Features]:
    """The rows and topics of one site's pairs that are worth scoring, and their features."""
    rows = comparison.sites[site]
    sections = comparison.sections[rows]
    records = [_of_section(section) for section in sections]
    grids = {name: np.array([[record[name]] for record in records], np.float32) for name in records[0]}
    # A link to elsewhere is no rival to a page of the site's own.
    as_rival = grids["prominence"] * np.array([section.content is not None for section in sections])[:, None]
    grids |= _said(comparison, rows, standing.topic_count)
    grids |= _likeness(comparison, standing, site, grids["prominence"], as_rival)
    grids |= _of_topics(comparison, standing, site)
    grids |= _rivals(grids, standing, as_rival)

    hints = np.maximum.reduce([grids["cues"], grids["subheading"], grids["listed_by_broader"], grids["names_part"]])
    signs = np.maximum.reduce([grids["fit"], grids["worded_like"], hints / 4])
    is_filable = np.array([[bool(section.url)] for section in sections])
    found, topics = np.nonzero((signs >= WORTH_SCORING) & (standing.support > 0) & is_filable)
    picked = {name: np.broadcast_to(grid, signs.shape)[found, topics] for name, grid in grids.items()}
    return found + rows.start, topics, Features(**picked)


def _of_section(section: Section) -> dict[str, float]:
    label = section.labels[0] if section.labels else None
    path = section.url.partition(section.site)[2].removesuffix("index.html").strip("/")
    return {
        "prominence": section.prominence,
        "url_depth": path.count("/") if section.content else 0,
        "label_words": len(section.terms(label).words) if label else 0,
        "has_number": any(character.isdigit() for character in label.text) if label else False,
        "is_item": section.is_item,
        "text_length": len(section.content.text) if section.content else 500,  # as of an ordinary page
    }


def _said(comparison: Comparison, rows: slice, topic_count: int) -> Grids:
    # Discovered topics get columns of zeros. So does one more, which stands for "no parent".
    grids = {}
    for name, said in comparison.said.items():
        grids[name] = _widened(said[rows], topic_count + 1)
    grids["worded_like"] = _widened(comparison.texts[rows] @ comparison.worded, topic_count + 1)
    column_of = {purpose.key: column for column, purpose in enumerate(comparison.purposes)}
    parents = np.full(topic_count + 1, topic_count)
    parents[: len(column_of)] = [column_of.get(purpose.parent, topic_count) for purpose in comparison.purposes]

    grids["names_broader"] = grids["named"][:, parents]
    grids["names_part"] = np.zeros_like(grids["named"])
    naming, named = np.nonzero(grids["named"])
    np.maximum.at(grids["names_part"], (naming, parents[named]), grids["named"][naming, named])
    grids["listed_by_broader"] = np.minimum(_listings(comparison.sections[rows]) @ grids["names_broader"], 1)
    return {name: grid[:, :-1] for name, grid in grids.items()}


def _widened(matrix: sparse.csr_array, width: int) -> Floats:
    matrix.resize(matrix.shape[0], width)
    grid: Floats = matrix.toarray()
    return grid


def _listings(sections: list[Section]) -> sparse.csr_array:
    """How early the text of each column's page links to each row's: 1 for its first link, and 0 for none."""
    row_of = {section.url: row for row, section in enumerate(sections)}
    listings = np.zeros((len(sections), len(sections)), np.float32)
    for column, section in enumerate(sections):
        for place, url in enumerate(section.content.listed if section.content else (), start=1):
            if url in row_of:
                listings[row_of[url], column] = place**-0.5
    return sparse.csr_array(listings)


def _likeness(comparison: Comparison, standing: Standing, site: int, prominence: Floats, as_rival: Floats) -> Grids:
    """First to each of the others, and then to the nearest of a topic or to all of it on average."""
    rows, weights = comparison.sites[site], standing.weights_without(site)
    labels = (comparison.labels[rows] @ standing.labels).toarray()
    address = (comparison.addresses[rows] @ standing.addresses).toarray()
    text = (comparison.texts[rows] @ standing.texts).toarray()
    meaning = np.maximum(comparison.meanings[rows] @ standing.meanings, 0) ** 2
    likeness = 0.45 * np.maximum(labels, meaning) + 0.2 * np.maximum(address, labels) + 0.35 * text
    best_on_site = (likeness * as_rival).max(axis=0, initial=0.05)
    parents = standing.parent_topics[rows, None]
    return {
        "labels_nearest": standing.nearest(labels, weights),
        "meaning_mean": standing.mean(meaning, weights),
        "address_mean": standing.mean(address, weights),
        "text_nearest": standing.nearest(text, weights),
        "text_mean": standing.mean(text, weights),
        "likeness": (standing.nearest(likeness, weights) + standing.mean(likeness, weights)) / 2,
        "mutual_best": standing.mean(likeness * prominence >= best_on_site, weights),
        "shared_parent": standing.mean((parents >= 0) & (parents == standing.parent_topics[standing.rows]), weights),
        "beneath_topic": parents == np.arange(standing.topic_count),
    }


def _of_topics(comparison: Comparison, standing: Standing, site: int) -> Grids:
    others = standing.support - standing.held[:, site]
    return {
        "topic_share": others / (len(comparison.sites) - 1),
        "topic_sites": others,
        "topic_prominence": standing.mean(standing.prominence[None], standing.weights_without(site)),
        "topic_cohesion": standing.cohesion,
        "is_discovered": np.float32(1) * (np.arange(standing.topic_count) >= len(comparison.purposes)),
        "has_embeddings": np.array(comparison.meanings.size > 0, np.float32),
        "familiarity": np.array(comparison.familiarity, np.float32),
    }


def _rivals(grids: Grids, standing: Standing, as_rival: Floats) -> Grids:
    fit = 1 - (1 - 0.9 * grids["claim"]) * (1 - grids["likeness"])
    shared_fit = fit * (grids["topic_share"] > 0)
    rival_topic = _best_other(fit.T).T
    favourite = shared_fit.argmax(axis=1)
    is_elsewhere = favourite[:, None] != np.arange(standing.topic_count)
    return {
        "fit": fit,
        "lead": fit * grids["prominence"] - _best_other(fit * as_rival * (fit >= rival_topic - 0.05)),
        "rival_page": _best_other(fit * as_rival),
        "rival_page_named": _best_other(grids["named"] * (as_rival > 0)),
        "rival_page_worded": _best_other(grids["worded_like"]),
        "rival_topic": rival_topic,
        "rival_topic_named": _best_other(grids["named"].T).T,
        "rival_shared_topic": _best_other(shared_fit.T).T,
        "rival_topic_share": grids["topic_share"][favourite, None] * is_elsewhere,
        "sites_have_both": standing.together[favourite] * is_elsewhere,
    }


def _best_other(grid: Floats) -> Floats:
    """For each cell, the greatest of the other cells in its column."""
    second, first = np.partition(np.pad(grid, ((2, 0), (0, 0))), -2, axis=0)[-2:]
    others: Floats = np.where(grid >= first, second, first)
    return others
