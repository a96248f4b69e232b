import pytest

from webdir.errors import WebdirError
from webdir.helpers import toml_tables, user_files


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", ["", "ab", "é\n", "a = 1\n# 研究室 👩‍🔬\n"])
def test_text_however_it_was_saved(tmp_path, text, newline, encoding):
    (tmp_path / "file").write_bytes(text.replace("\n", newline).encode(encoding))
    assert user_files.read_text(tmp_path / "file") == text


@pytest.mark.parametrize("padding", ["", " "])
@pytest.mark.parametrize(("text", "encoding"), [("# 研究室の一覧\n", "cp932"), ("# Café\n", "cp1252")])
def test_another_encoding_is_refused_and_not_misread(tmp_path, text, encoding, padding):
    (tmp_path / "file").write_bytes((text + padding).encode(encoding))
    with pytest.raises(WebdirError, match="save it as UTF-8"):
        user_files.read_text(tmp_path / "file")


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(WebdirError, match=f"cannot read .*{path.name}"):
            user_files.read_text(path)


def test_a_file_past_the_limit(tmp_path):
    (tmp_path / "file").write_bytes(b" " * (user_files.MAX_FILE_BYTES + 1))
    with pytest.raises(WebdirError, match="limit of 16 MB"):
        user_files.read_text(tmp_path / "file")


@pytest.mark.parametrize(("key", "hint"), [("nmae", "mean 'name'"), ("NAME", "mean 'name'"), ("zzz", "name, start")])
def test_an_unknown_key_gets_a_hint(key, hint):
    with pytest.raises(WebdirError, match=f"^here: unknown key '{key}' .*{hint}"):
        toml_tables.check_keys({"start": 1, key: 1}, ("name", "start"), "here")


@pytest.mark.parametrize(("table", "texts"), [({}, ()), ({"k": " a "}, ("a",)), ({"k": ["a", "b"]}, ("a", "b"))])
def test_one_text_or_several(table, texts):
    assert toml_tables.strings(table, "k", "here") == texts


@pytest.mark.parametrize("value", [3, " ", ["a", 3], {"a": "b"}])
def test_what_is_no_text(value):
    with pytest.raises(WebdirError, match="here: k must be text"):
        toml_tables.strings({"k": value}, "k", "here")
