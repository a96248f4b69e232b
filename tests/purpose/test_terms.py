"""Labels as terms, by the grammar of their site's language."""

import pytest

from webdir.text.label_terms import split_compounds, terms


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "Call for Papers", "paper calls 2027"),
        ("en", "The Organising Centre", "Organizing center"),
        ("de", "Veröffentlichungen", "veroeffentlichung"),
        ("de", "Die Mitarbeiter*innen", "Mitarbeiter"),
        ("fr", "Offres d'emploi", "offre emplois"),
        ("es", "Publicaciones", "La publicación"),
        ("pt", "Publicações do grupo", "publicação grupos"),
        ("ru", "Новости кафедры", "новость кафедра"),
        ("ja", "メンバーの一覧", "メンバ一覧"),
    ],
)
def test_variants_have_the_same_words(language, one, other):
    assert set(terms(one, language).words) == set(terms(other, language).words)


@pytest.mark.parametrize(
    ("language", "label", "joint"),
    [
        ("cs", "Věda a výzkum", 1),
        ("en", "Become a Sponsor", 0),
        ("nl", "Nieuws en agenda", 1),
        ("fr", "Cours en ligne", 0),
    ],
)
def test_a_word_joins_only_in_its_own_language(language, label, joint):
    assert terms(label, language).joint == joint


@pytest.mark.parametrize(
    ("language", "label", "head"),
    [
        ("en", "Grants FAQ", "FAQ"),
        ("en", "Brief History of the Lab", "history"),
        ("de", "Kurze Geschichte des Instituts", "Geschichte"),
        ("fr", "Programme détaillé", "programme"),
        ("ja", "研究室の歴史", "歴史"),
    ],
)
def test_the_head_is_what_the_label_is_about(language, label, head):
    assert terms(label, language).heads[:1] == terms(head, language).words


def test_a_compound_is_split_only_if_it_is_unknown():
    known = terms("Verein Geschichte Stadtgeschichte", "de").words
    assert split_compounds(terms("Vereinsgeschichte", "de"), known).words == known[:2]
    assert split_compounds(terms("Stadtgeschichte", "de"), known).words == known[2:]


@pytest.mark.parametrize(
    ("language", "phrase", "label"),
    [("zh", "嘉宾", "会议嘉宾"), ("zh", "视频", "企业宣传视频"), ("ko", "협력 기관", "교육협력기관")],
)
def test_chinese_and_korean_words_are_found_in_any_context(language, phrase, label):
    assert set(terms(phrase, language).words) < set(terms(label, language).words)


@pytest.mark.parametrize(
    ("language", "label", "telling"),
    [
        ("en", "Registration (now closed)", "registration"),
        ("ja", "製品について", "製品"),
        ("ja", "学会に関するお問い合わせ", "学会 問い合わせ"),
        ("zh", "团队介绍", "团队"),
    ],
)
def test_fillers_and_asides_are_minor(language, label, telling):
    words, minor, _, _ = terms(label, language)
    assert tuple(word for word in words if word not in minor) == terms(telling, language).words
