import re

import pytest

from randomswap import datasets
from randomswap.explorer.cli.lessons import copy_or_check
from randomswap.explorer.lessons import reading, walking
from randomswap.explorer.lessons.facts import FACTS

LESSONS = reading.lessons(reading.OURS)
CARDS = [card for lesson in LESSONS for card in lesson.cards]


def read(folder, text, **options):
    (folder / "one.md").write_text(text, **{"encoding": "utf-8"} | options)
    return reading.lessons(folder)[0]


@pytest.mark.parametrize("card", CARDS, ids=lambda card: card.title)
def test_a_card_is_true_short_and_works_offline(card, monkeypatch, tmp_path):
    for name in "RANDOMSWAP_DATA", "XDG_CACHE_HOME":
        monkeypatch.setenv(name, str(tmp_path))
    assert list(walking.faults(card)) == []
    assert 1 < len(re.findall(r"[.?!](?:\s|$)", "".join(words for words, _ in card.text))) <= 3


def test_each_of_the_lessons_asks_for_something():
    assert [any(card.options or card.goal for card in lesson.cards) for lesson in LESSONS] == [True] * 15


@pytest.mark.parametrize(
    ("card", "fault"),
    [
        ("```\nclaim: ci = 0\n```", "its claim `ci = 0` fails, with CI 4"),
        ("- Few `ci < 3`\n- Fewer `ci < 2`", "2 of its answers are right, with CI 0"),
        ("```\ngoal: ci > 0\n```", "its goal is met from the start"),
        ("```\ngoal: k = 3\nhint: {k: 4}\n```", "its hint does not meet its goal, with k 4"),
        ("```\nalgorithm: kmeans\nshow: successful\n```", "this run has no step 'successful'"),
        ("```\ndata: own\n```", "no file is open, so choose a data set of the catalogue"),
        ("{psnr}", "Blobs has no image"),
    ],
)
def test_the_check_finds_what_is_untrue(tmp_path, card, fault):
    assert list(walking.faults(read(tmp_path, f"## A\n{card}").cards[0])) == [fault]


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ("```\nsed: 3\n```", "'sed' is no setting"),
        ("```\nk: many\n```", "k must be"),
        ("```\ndata: ../../etc/passwd\n```", "outside the lesson's folder"),
        ("```\nseed:3\n```", "a colon, a space and a value"),
        ("```\nshow: middle\n```", "'middle' is no step"),
        ("```\ngoal: ci is 0\n```", "no condition"),
        ("```\nk: !!python/object/apply:os.getpid []\n```", "python/object"),
        ("The {error} is low.", "'error' is no fact"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_card(tmp_path, card, message):
    with pytest.raises(ValueError, match=f"(?i)^one.md, card “A”: .*{message}"):
        read(tmp_path, f"## A\n{card}")


def test_a_lesson_reads_the_same_as_windows_saves_it(tmp_path):
    text = (reading.OURS / "07-how-many.md").read_text("utf-8")
    saved = read(tmp_path, text.replace(" ", "\xa0"), encoding="utf-8-sig", newline="\r\n")
    ours = LESSONS[6]
    assert [(c.text, c.options, c.outcome, c.show) for c in saved.cards] == [
        (c.text, c.options, c.outcome, c.show) for c in ours.cards
    ]
    with pytest.raises(ValueError, match="not saved as UTF-8"):
        read(tmp_path, text, encoding="utf-16")


def test_the_command_copies_and_then_checks_without_overwriting(tmp_path, capsys):
    folder = tmp_path / "mine"
    copy_or_check(folder)
    assert [lesson.title for lesson in reading.lessons(folder)] == [lesson.title for lesson in LESSONS]
    for path in sorted(folder.iterdir())[1:]:
        path.unlink()
    (folder / "01-kmeans.md").write_text("# Mine\n## A\n```\nclaim: k = 2\n```")
    (folder / "00.md").write_text("## B\n```\nalgorithm: k-means\n```")
    with pytest.raises(ValueError, match="2 faults"):
        copy_or_check(folder)
    said = capsys.readouterr().err
    assert "00.md, card “B”: the algorithm “" in said
    assert "01-kmeans.md, card “A”: its claim `k = 2` fails, with k 15." in said


def test_null_restores_a_default_and_outliers_count_for_their_nearest_centre(tmp_path):
    text = "## A\n```\ndata: outliers\nswaps: 3\n```\n## B\n```\nswaps: null\n```"
    card = read(tmp_path, text).cards[1]
    data = datasets.load("outliers")
    assert card.settings["swaps"] == 5000
    errors = ((data.points[:, None] - data.centroids) ** 2).mean(axis=2).min(axis=1)
    assert FACTS["true_mse"].value(walking.sight(card.settings, "start")) == pytest.approx(errors.mean())
