"""The summaries of a store's sites, as a build makes them."""

from webdir.build import read_inputs, summarise_sites
from webdir.options import Options


def summaries(store, **options):
    return summarise_sites([store], read_inputs(Options(output=store.parent / "no-site", **options)))
