"""Ships the C of the runtime, from which a user's build makes the runtime of another target."""

import io
import os
import sys
import zipfile
from pathlib import Path

from pyrope.abi import artifacts
from pyrope.packaging.third_party import BUILD, VENDOR
from pyrope.toolchain.cross_runtime import RECIPE
from pyrope.toolchain.files import write_if_changed

RECIPE_FILE = BUILD / RECIPE
_FOLDERS = [Path("runtime"), Path("capi"), BUILD / "generated", VENDOR, Path(os.path.relpath(artifacts.CAPI_INCLUDE))]
_SUFFIXES = (".c", ".h", ".inc", ".bin")


def main() -> None:
    paths = [path for folder in _FOLDERS for path in sorted(folder.rglob("*")) if path.suffix in _SUFFIXES]
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, path in {RECIPE: RECIPE_FILE, **{str(path): path for path in paths}}.items():
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes())
    write_if_changed(Path(sys.argv[1]), content.getvalue())


if __name__ == "__main__":
    main()
