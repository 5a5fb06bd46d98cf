import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldcut.formats.references.authors import Name, names_in


def spelled(text):
    return "; ".join(", ".join(filter(None, name)) for name in names_in(text))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Okafor, A. B., Lindqvist, M., & Rao, S.", "Okafor, A. B.; Lindqvist, M.; Rao, S."),
        ("Okafor AB, Lindqvist M-L, van der Berg S.", "Okafor, A. B.; Lindqvist, M.-L.; van der Berg, S."),
        ("A. B. Okafor and J.-P. de la Tour,", "Okafor, A. B.; de la Tour, J.-P."),
        ("Okafor, A.B., M. Lindqvist and S. Rao", "Okafor, A. B.; Lindqvist, M.; Rao, S."),
        ("Okafor, Ada, and Mats Lindqvist.", "Okafor, Ada; Lindqvist, Mats"),
        ("Ada Okafor, Mats B. Lindqvist, and Sunil Rao", "Okafor, Ada; Lindqvist, Mats B.; Rao, Sunil"),
        ("Okafor, Ada; García Ruiz, Ana", "Okafor, Ada; García Ruiz, Ana"),
        ("Okafor, Lindqvist and Rao", "Okafor; Lindqvist; Rao"),
        ("Okafor, A., Jr., & Rao, S.", "Okafor, A., Jr.; Rao, S."),
        ("A. Okafor Jr. and S. Rao", "Okafor, A., Jr.; Rao, S."),
        ("A. Okafor et al.", "Okafor, A.; others"),
        ("In A. Okafor and S. Rao, editors,", "Okafor, A.; Rao, S."),
        ("Okafor, A., & Rao, S. (Eds.).", "Okafor, A.; Rao, S."),
        ("A. OKAFOR et S. LI", "OKAFOR, A.; LI, S."),
        ("LI, S., WU, J.", "LI, S.; WU, J."),
        ("Centre for Tides and Currents", "Centre for Tides and Currents"),
        ("김하늘, 이바다", "김하늘; 이바다"),
        (" , ", ""),
    ],
)
def test_a_list_is_parted_into_names(text, names):
    assert spelled(text) == names


STYLES = [
    (lambda family, initials: f"{family}, {'. '.join(initials)}.", ", ", ", & "),
    (lambda family, initials: f"{family}, {'.'.join(initials)}.", ", ", " and "),
    (lambda family, initials: f"{family} {initials}", ", ", ", "),
    (lambda family, initials: f"{'. '.join(initials)}. {family}", ", ", ", and "),
    (lambda family, initials: f"{family}, {'. '.join(initials)}.", "; ", "; "),
]
FAMILIES = st.sampled_from(["Okafor", "Li", "O'Neill", "Müller-Lyer", "van der Berg", "De Luca", "McKay", "Łoś"])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(FAMILIES, st.text("ABDEJY", min_size=1, max_size=3)), min_size=1), st.sampled_from(STYLES))
def test_names_come_back_from_every_usual_style(people, style):
    write, between, last = style
    *firsts, final = (write(*person) for person in people)
    text = between.join(firsts) + last + final if firsts else final
    assert names_in(text) == [Name(family, ". ".join(initials) + ".") for family, initials in people]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["A.", "Jr.", "III", ",", " ", "and", "de", "Rao", "-", ".", "(", "et al", "&"])))
def test_any_text_gives_names_that_are_not_empty(pieces):
    assert all(name.family for name in names_in(" ".join(pieces)))
