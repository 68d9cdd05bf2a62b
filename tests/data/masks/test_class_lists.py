"""The forms of a class list."""

import pytest

from tests.data.masks.drawn import save
from vissl_uota import UsageError
from vissl_uota.data.masks.class_lists import read_class_list

NAMES, VALUES, LISTED = ["sky", "traffic light"], [0, 7], [(1, 2, 3), (250, 170, 30)]


@pytest.mark.parametrize(
    ("suffix", "text", "values", "colours"),
    [
        ("txt", "\ufeffsky\r\n\r\ntraffic light \r\n", None, None),
        ("txt", "__ignore__\nsky\ntraffic light", None, None),
        ("txt", "sky, traffic light", None, None),
        ("txt", "0: sky\n7: traffic light", VALUES, None),
        ("txt", "sky 0\ntraffic light 7", VALUES, None),
        ("txt", "1 2.0 3\tsky\n250 170 30\ttraffic light", None, LISTED),
        ("txt", "0 sky #010203\n7 traffic light #FAAA1E", VALUES, LISTED),
        ("csv", "Pixel Value, Class\n0, sky\n7, traffic light", VALUES, None),
        (
            "csv",
            "Classes\nname;r;g;b;note\nsky;1;2;3;\n;;;;\ntraffic light;250;170;30;x",
            None,
            LISTED,
        ),
        ("json", '{"7": "traffic light", "0": "sky"}', VALUES, None),
        ("json", '{"sky": [1, 2, 3], "traffic light": "#faaa1e"}', None, LISTED),
        ("yaml", "names: [sky, traffic light]", None, None),
    ],
)
def test_class_lists(tmp_path, suffix, text, values, colours):
    save(file := tmp_path / f"classes.{suffix}", text)
    expected = zip(NAMES, values or [None] * 2, colours or [None] * 2, strict=True)
    assert read_class_list(file).classes == tuple(expected)


def test_class_lists_that_could_be_misread(tmp_path):
    save(file := tmp_path / "classes.txt", "grade 1\ngrade 2")
    assert [each.name for each in read_class_list(file).classes] == ["grade 1", "grade 2"]
    for text, message in {"a\na": "to several", "a 1 2 3\nb 1 2 4\nc": "'c' is unlike"}.items():
        save(file, text)
        with pytest.raises(UsageError, match=message):
            read_class_list(file)
