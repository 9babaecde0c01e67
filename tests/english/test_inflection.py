import pytest

from kinescribe.english.inflection import base_form, is_inflected, participle, third_person


@pytest.mark.parametrize(
    ("base", "third", "ongoing"),
    [
        ("focus", "focuses", "focusing"),
        ("lie", "lies", "lying"),
        ("quiz", "quizzes", "quizzing"),
        ("have", "has", "having"),
        ("tiptoe", "tiptoes", "tiptoeing"),
        ("moonwalk", "moonwalks", "moonwalking"),  # in no dictionary
        ("backflip", "backflips", "backflipping"),
    ],
)
def test_a_verbs_forms_lead_back_to_it(base, third, ongoing):
    assert (third_person(base), participle(base)) == (third, ongoing)
    assert base_form(third) == base_form(ongoing) == base_form(base) == base


@pytest.mark.parametrize("word", ["left", "ground", "shot", "tennis", "swing", "speed", "ceiling", "anna"])
def test_a_word_that_only_looks_inflected_stays(word):
    assert not is_inflected(word)


def test_irregular_forms():
    assert [base_form(word) for word in ("went", "knelt", "rose", "shook")] == ["go", "kneel", "rise", "shake"]
    assert [base_form(word, "NOUN") for word in ("feet", "women", "rose")] == ["foot", "woman", "rose"]
