import pytest

from fieldcut.cli import COMMANDS, main


@pytest.fixture
def page(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def page(line):
        with pytest.raises(SystemExit, match="0"):
            main(line.split())
        return capsys.readouterr().out

    return page


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_a_screen_and_starts_with_an_example(page, command):
    lines = page(f"{command} --help").splitlines()
    assert len(lines) <= 36 and max(map(len, lines)) <= 80 and "example:" in lines[:6]


def test_help_names_the_lesser_options_and_help_all_explains_them(page):
    short, full = page("cut --help"), page("cut --help-all")
    assert "--sheet" in short and "--sheet NAME" not in short and "--sheet NAME" in full


def test_the_published_methods_have_a_page_of_their_own(page):
    assert "--stickiness WEIGHT" in page("cut --help-methods")
    assert "--help-methods" in page("cut --help") and "--stickiness" not in page("cut --help") + page("cut --help-all")
