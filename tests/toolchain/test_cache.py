"""The cache's housekeeping."""

import os

from pyrope.toolchain.cache import prune


def test_pruning_removes_old_files_and_fetched_libraries(tmp_path):
    for name in ("old", "new"):
        (tmp_path / f"{name}.o").touch()
        (tmp_path / name / "lib").mkdir(parents=True)
    for name in ("old", "old.o"):
        os.utime(tmp_path / name, (0, 0))
    prune(tmp_path)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["new", "new.o", "pruned"]
