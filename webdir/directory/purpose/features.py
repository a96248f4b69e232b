"""The record of features for a section and a topic that it might belong to."""

from typing import NamedTuple

import numpy as np

from webdir.directory.purpose.comparison import Comparison, Grids, Profile
from webdir.directory.purpose.proposals import HINTED, Proposals
from webdir.directory.purpose.vectors import Floats, Numbers, by_group

WORTH_SCORING = 0.15


class Features(NamedTuple):
    """Each holds a value for every pair that is scored. "Others" are the pages that other sites have in the topic."""

    # What the vocabulary says. `Reading` explains the first six.
    named: Floats
    named_by_url: Floats
    label_left_over: Floats
    named_on_other_kind: Floats
    names_narrower: Floats
    cues: Floats
    meant_like: Floats  # its label lies close to a phrase by their embeddings
    worded_like: Floats  # its text shares words with the phrases and cues
    claim: Floats  # the strongest of all that its labels say, their spelling included
    names_part: Floats  # it is named as one of the purpose's children

    # How like the others it is. These need no language.
    text_nearest: Floats
    likeness: Floats  # of labels, address and text together
    mutual_best: Floats  # the share of the others that are more like it than like any other page of its site

    # The topic, and the section.
    topic_share: Floats
    topic_prominence: Floats
    topic_cohesion: Floats
    is_discovered: Floats
    familiarity: Floats  # how well the sites fit a kind that the vocabulary knows
    prominence: Floats
    label_words: Floats

    # Its rivals: the site's other pages for this topic, and its own other topics.
    fit: Floats  # claim and likeness together
    lead: Floats  # over the best of the site's other pages that has no better topic
    rival_page: Floats
    rival_page_named: Floats
    rival_page_worded: Floats
    rival_topic: Floats
    rival_shared_topic: Floats  # among those that other sites have too
    rival_topic_share: Floats


def candidates(comparison: Comparison, proposals: Proposals, profile: Profile) -> tuple[Numbers, Numbers, Features]:
    """The rows and topics of one site's pairs that are worth scoring, and their features."""
    sections, said = profile.site.sections, comparison.said(profile)
    said["names_part"] = np.zeros_like(said["named"])
    for row, column in np.argwhere(said["named"]):
        if parent := comparison.purposes[column].parent:
            cell = row, comparison.column_of[parent]
            said["names_part"][cell] = max(said["names_part"][cell], said["named"][row, column])
    # Only the topics that the sample has, or that this site's labels speak of, get a column.
    is_live = proposals.sizes > 0
    is_live[: len(comparison.purposes)] |= said["claim"].any(axis=0)
    topics, purposes = np.flatnonzero(is_live), np.flatnonzero(is_live[: len(comparison.purposes)])
    grids = {name: np.pad(grid[:, purposes], ((0, 0), (0, len(topics) - len(purposes)))) for name, grid in said.items()}

    grids["prominence"] = np.array([[section.prominence] for section in sections], np.float32)
    grids["label_words"] = np.array([[len(one.terms(one.labels[0]).words) if one.labels else 0] for one in sections])
    own = np.array([proposals.held[topic].get(profile.site.id, 0) for topic in topics], np.float32)
    grids["topic_share"] = (proposals.support[topics] - own) / (len(comparison.sample) - 1)
    grids["topic_cohesion"] = proposals.cohesion[topics]
    grids["is_discovered"] = np.array(topics >= len(comparison.purposes), np.float32)
    grids["familiarity"] = np.array(max(comparison.reader.kinds.usual.values(), default=0))
    # A link to elsewhere is no rival to a page of the site's own.
    as_rival = grids["prominence"] * np.array([[section.is_crawled] for section in sections])
    grids |= _likeness(proposals, profile, proposals.sizes[topics], grids["prominence"], as_rival)
    grids |= _rivals(grids, as_rival)

    weak_signs = np.maximum(grids["cues"], grids["names_part"]) / 4
    signs = np.maximum(np.maximum(grids["fit"], grids["worded_like"]), weak_signs)
    rows, columns = np.nonzero((signs >= WORTH_SCORING) & ((proposals.sizes[topics] > 0) | (grids["claim"] >= HINTED)))
    picked = [np.broadcast_to(grids[name], signs.shape)[rows, columns] for name in Features._fields]
    return rows, topics[columns], Features(*picked)


def _likeness(proposals: Proposals, profile: Profile, sizes: Numbers, prominence: Floats, as_rival: Floats) -> Grids:
    """First to each of the others, and then to the nearest of a topic or to all of it on average."""
    weights = proposals.chances * (proposals.sites != profile.site.id)
    totals = by_group(np.add, weights[None], sizes) + np.float32(0.1)

    def nearest(grid: Floats) -> Floats:
        return by_group(np.maximum, grid * np.sqrt(weights), sizes)

    def mean(grid: Floats) -> Floats:
        return by_group(np.add, grid * weights, sizes) / totals

    likeness, text = profile.vectors.likeness(proposals.vectors)
    is_best_on_site = likeness * prominence >= (likeness * as_rival).max(axis=0, initial=0.05) - 1e-6
    return {
        "text_nearest": nearest(text),
        "likeness": (nearest(likeness) + mean(likeness)) / 2,
        "mutual_best": mean(is_best_on_site),
        "topic_prominence": mean(proposals.prominence[None]),
    }


def _rivals(grids: Grids, as_rival: Floats) -> Grids:
    fit = 1 - (1 - 0.9 * grids["claim"]) * (1 - grids["likeness"])
    shared_fit, rival_topic = fit * (grids["topic_share"] > 0), _best_other(fit.T).T
    is_favourite = shared_fit >= shared_fit.max(axis=1, keepdims=True, initial=1e-9)
    favourites_share = (grids["topic_share"] * is_favourite).max(axis=1, keepdims=True, initial=0)
    return {
        "fit": fit,
        "lead": fit * grids["prominence"] - _best_other(fit * as_rival * (fit >= rival_topic - 0.05)),
        "rival_page": _best_other(fit * as_rival),
        "rival_page_named": _best_other(grids["named"] * (as_rival > 0)),
        "rival_page_worded": _best_other(grids["worded_like"]),
        "rival_topic": rival_topic,
        "rival_shared_topic": _best_other(shared_fit.T).T,
        "rival_topic_share": favourites_share * ~is_favourite,
    }


def _best_other(grid: Floats) -> Floats:
    """For each cell, the greatest of the other cells in its column."""
    second, first = np.partition(np.pad(grid, ((2, 0), (0, 0))), -2, axis=0)[-2:]
    others: Floats = np.where(grid >= first, second, first)
    return others
