import fcntl
import tarfile

import pytest

import vissl_uota.compat  # noqa: F401
from tests.support import IMAGES, ROOT, on_cluster, shared_file, succeed, tiny, unavailable
from vissl_uota.data.scenes import write_scenes


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    write_scenes(folder / "train", IMAGES, seed=0)
    write_scenes(folder / "val", 31, seed=1)
    return folder


@pytest.fixture(scope="session")
def trained(scenes, tmp_path_factory):
    """`trained(method, *settings)`: a finished tiny run's folder, made once. Do not alter it."""
    folders = {}

    def run(method, *settings):
        if (method, settings) not in folders:
            folder = tmp_path_factory.mktemp(method) / "run"
            result = succeed(*tiny(method, scenes, folder, *settings))
            (folder.parent / "console.txt").write_text(result.out + result.err)
            folders[method, settings] = folder
        return folders[method, settings]

    return run


@pytest.fixture(scope="session")
def shared_data(tmp_path_factory):
    """`shared_data(name)`: that archive of real images, unpacked."""
    folder = tmp_path_factory.mktemp("shared")

    def unpack(name):
        if not (folder / name).exists():
            with tarfile.open(shared_file(f"data/{name}.tar.gz")) as archive:
                archive.extractall(folder)
        return folder / name

    return unpack


@pytest.fixture
def cluster():
    """The cluster, for one test at a time: tests close its partition and empty its queue."""
    if on_cluster("sinfo").returncode != 0:
        unavailable("the SLURM tests need a cluster: run `dev/slurm up` as root")
    with (ROOT / "dev/slurm").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
        on_cluster("scancel", "--partition=cpu")
