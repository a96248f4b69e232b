"""Packed lists, and the bytes that the cache holds."""

import os
import pickle
import zlib
from pathlib import Path

import pytest

from webdir.analysis.listing import SitePage, packed_tree, site_pages
from webdir.analysis.sections.section import Folded, Position, folded_except
from webdir.helpers.packing import PackedList, from_bytes, packed, to_bytes
from webdir.helpers.trees import preorder
from webdir.store.database import Store

POSTS = [Folded(f"http://a.test/{number}", f"Post {number}", "item") for number in range(50)]


def test_a_packed_list_reads_like_the_list():
    posts = from_bytes(to_bytes(packed(POSTS)))
    assert isinstance(posts, PackedList)
    assert (len(posts), list(posts), posts[3], posts[-2:]) == (50, POSTS, POSTS[3], POSTS[-2:])


def test_a_filed_page_is_taken_from_a_packed_list():
    posts = packed(POSTS)
    assert folded_except(posts, set()) is posts
    assert list(folded_except(posts, {POSTS[0].url})) == POSTS[1:]


def test_a_packed_tree_keeps_its_shape_however_deep():
    roots = [SitePage("http://a.test/", "A"), SitePage("http://a.test/alone", "Alone", labels=["Lone"])]
    last = roots[0]
    for number in range(5000):
        last.children += [SitePage(f"http://a.test/{number}", "Next"), SitePage(f"http://a.test/{number}b", "Aside")]
        last = last.children[0]

    def shape(tree):
        return [(page.url, page.labels, depth) for page, depth in preorder(tree, lambda page: page.children)]

    tree = from_bytes(to_bytes(packed_tree(roots)))
    assert isinstance(tree, PackedList)
    assert (len(tree), shape(tree)) == (2, shape(roots))
    assert len(list(site_pages(tree))) == 10_002


def test_an_enum_is_read_as_either_spelling_of_python_3_11_writes_it():
    by_name = b"cbuiltins\ngetattr\n(cwebdir.analysis.sections.section\nPosition\nVMENU\ntR."
    assert from_bytes(zlib.compress(by_name)) is from_bytes(to_bytes(Position.MENU)) is Position.MENU


@pytest.mark.parametrize("value", [os.getcwd, Path, Store, packed])
def test_nothing_but_records_is_unpickled(value):
    with pytest.raises(pickle.UnpicklingError, match="is not a record"):
        from_bytes(to_bytes(value))
