"""Lists as people type them and spreadsheets save them."""

import pytest

from tests.data.forms import touch
from vissl_uota import UsageError
from vissl_uota.data.finding import find_images

A, B = "img/é 1.jpg", "img/b,2.PNG"
PATHS = [
    f"\"{A}\"\n'{B}'\n",
    f"{A}\r\n{B}\r\n".replace("/", "\\"),
    f"~/{A}\n./{B}",
    f"filename\n{A}\n\n{B}\n",
    f"Images of May\n\n# sorted\n{A}\n# img/gone.jpg\n{B}\n",
    f'\ufeffPath\r{A}\r"{B}"\r'.replace("é", "e\u0301"),
]
LABELS = [
    f"{A} sea lion\n{B} 7\n",
    f'"{A}"\tsea lion\n{B}\t7\n',
    f'{A},sea lion\n"{B}",7\n',
    f"path label\n{A} sea lion\n{B}   7\n",
    f'\ufeffImage Path;Class\r\n{A};"sea lion"\r\n;\r\n{B};7\r\n',
    f'sep=,\nMy images,,\n,,\n,label,file_name\n0, sea lion ,{A}\n1,7,"{B}"\n,,\n',
    f'id,image,mask,label\n1,{A},m.png,sea lion\nid,image,mask,label\n2,"{B}",m.png,7\n',
    f"sea lion|{A}\n7|{B}\n",
    f'path,label\n{A},sea\u00a0 lion\n"{B}",7\u00a0\n',
]


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(touch(tmp_path, A, B)))

    def entries(text, name="list.csv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        images = find_images(tmp_path / name)
        names = (str(images.path(n).relative_to(tmp_path)) for n in range(len(images)))
        return [(n, e.label, e.split) for n, e in zip(names, images.entries(), strict=True)]

    return entries


@pytest.mark.parametrize("text", PATHS)
def test_paths(read, text):
    assert read(text) == read(text, "list.txt") == [(A, "img", ""), (B, "img", "")]


@pytest.mark.parametrize("text", LABELS)
def test_labels(read, text):
    assert read(text) == read(text, "list.txt") == [(A, "sea lion", ""), (B, "7", "")]


@pytest.mark.parametrize("header", ["", "path\tlabel\tsplit\n"])
def test_splits_and_blank_labels(read, header):
    text = f"{header}{A}\t\tTraining\n{B}\ttrain\tVALID\n"
    assert read(text) == [(A, "", "train"), (B, "train", "val")]


def test_folders_do_not_stand_in_for_a_column_of_another_name(read):
    assert read(f"path,species\n{A},seal\n") == [(A, "", "")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"scan,label\n{A},x\n", r"has no column called path\. Its columns are scan, label"),
        (f"path,label\n{A},x\n,y\n", "line 3: the row names no file"),
        (f"path,label\n{B},x\n", "line 2: the row has more cells"),
        (f"path,split\n{A},fold 1\n", "line 2: the split 'fold 1' is none of"),
        (f"path,split\n{A},train\n{A},\n", "line 3: the split ''"),
        (f"{A};train\n{B};test\n", "test and train could be labels or splits"),
        (f"{A} cat train\n{B} dog val\n", "train and val could be labels or splits"),
        (f"{A};1;2\n", "line 1: cannot tell which cell is which"),
        ("C:\\data\\1.jpg\n", r"does not exist:\n  line 1: .*1\.jpg"),
        ("path,label\n", "is empty"),
        (A.encode("cp1252"), "not UTF-8"),
        (A.encode("utf-16-le"), "not UTF-8"),
        pytest.param("x" * 2_000_000, "a line of over", id="endless"),
    ],
)
def test_faults_name_the_list_and_the_cause(read, text, cause):
    with pytest.raises(UsageError, match=cause) as refusal:
        read(text)
    assert "list.csv" in str(refusal.value)


def test_a_few_rows_without_a_file_are_named_and_many_are_refused(read, capsys):
    assert len(read(f"{A}\nimg/gone.jpg\n")) == 2
    assert "line 2: " in capsys.readouterr().err
    with pytest.raises(UsageError, match="10 of 11 row"):
        read(f"{A}\n" + "img/gone.jpg\n" * 10)
