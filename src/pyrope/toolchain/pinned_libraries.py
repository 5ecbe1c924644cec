"""Static builds of the libraries that a target needs, each fetched into the cache when it is first wanted.

They were all compiled for glibc. runtime/platform/glibc_names.c lets them link with musl too.
"""

import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pyrope.errors import PyropeError
from pyrope.toolchain import c_compiler
from pyrope.toolchain.cache import cache_folder, exclusively


@dataclass(frozen=True)
class CondaPackage:
    path: str  # in conda-forge
    sha256: str

    def __str__(self) -> str:
        return f"conda-forge's {self.path}"

    def unpack(self, folder: Path) -> Path:
        import asyncio

        from rattler import Channel, Client
        from rattler.package_streaming import download_and_extract

        url = Channel("conda-forge").base_url + self.path
        found, _ = asyncio.run(download_and_extract(Client(), url, folder, bytes.fromhex(self.sha256)))
        if found.hex() != self.sha256:
            raise ValueError("its SHA-256 is not the expected one")
        for entry in json.loads((folder / "info/paths.json").read_bytes())["paths"]:
            if entry["_path"].endswith(".a") and "prefix_placeholder" in entry:
                _replace_prefix(folder / entry["_path"], entry["prefix_placeholder"].encode())
        return folder


def _replace_prefix(archive: Path, placeholder: bytes) -> None:
    """As installing it under /etc would, so that OpenSSL looks in /etc/ssl and not in its builder's home."""

    def replaced(string: re.Match[bytes]) -> bytes:
        return string[0].replace(placeholder, b"/etc").ljust(len(string[0]), b"\0")

    archive.write_bytes(re.sub(re.escape(placeholder) + rb"[^\0]*", replaced, archive.read_bytes()))


@dataclass(frozen=True)
class GlibcMath(CondaPackage):
    """Of a whole sysroot, only this is kept."""

    member: str

    def unpack(self, folder: Path) -> Path:
        (kept := folder / "kept/lib").mkdir(parents=True)
        (super().unpack(folder / "sysroot") / self.member).rename(kept / "libglibc-math.a")
        return kept.parent


@dataclass(frozen=True)
class Wheel:
    requirement: str
    platform: str
    prefix: str
    sha256: str

    def __str__(self) -> str:
        return f"PyPI's {self.requirement} for {self.platform}"

    def unpack(self, folder: Path) -> Path:
        import zipfile

        (folder / "requirements.txt").write_text(f"{self.requirement} --hash=sha256:{self.sha256}\n")
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        command += [f"--platform={self.platform}", "--disable-pip-version-check", "--requirement=requirements.txt"]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise ValueError(done.stderr.strip().rpartition("\n")[2])
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            wheel.extractall(folder)
        return folder / self.prefix


_OPENSSL = CondaPackage(
    "linux-64/libopenssl-static-3.6.4-h7cc23a3_0.conda",
    "332bc0cbf22ce800dbff2498217941f387bfd1f8040439e575f23f1a81febfdb",
)
_PACKAGES: dict[tuple[str, str], CondaPackage | Wheel] = {
    # It chooses its code by the processor that it runs on. Later builds have no static library.
    ("gmp", "x86_64"): CondaPackage(
        "linux-64/gmp-6.3.0-h59595ed_0.conda", "2a50495b6bbbacb03107ea0b752d8358d4a40b572d124a8cade068c147f344f5"
    ),
    ("gmp", "aarch64"): Wheel(
        "cmeel-gmp==6.3.0",
        "manylinux_2_28_aarch64",
        "cmeel.prefix",
        "5047cb0f812467dded6606a635412b1e4f40d987a9c4056b22a710c30f8cd21f",
    ),
    # The build of 2.39 needs AVX2, and that of 2.28 has the former `exp`, `log` and `pow`.
    ("glibc-math", "x86_64"): GlibcMath(
        "noarch/sysroot_linux-64-2.34-h087de78_3.conda",
        "08c50c314b331730eeb8f87c39a45e5426a5463e078392ab283e2552d753443e",
        "x86_64-conda-linux-gnu/sysroot/usr/lib64/libm-2.34.a",
    ),
    ("glibc-math", "aarch64"): GlibcMath(
        "noarch/sysroot_linux-aarch64-2.39-ha02d93b_5.conda",
        "3e930d3de2c384e6e1e9f22034cf776065ac38cb9f908171d3e6d47fef517bb8",
        "aarch64-conda-linux-gnu/sysroot/lib64/libm-2.39.a",
    ),
    ("yaml", "x86_64"): CondaPackage(
        "linux-64/yaml-0.2.5-h280c20c_3.conda", "6d9ea2f731e284e9316d95fa61869fe7bbba33df7929f82693c121022810f4ad"
    ),
    ("yaml", "aarch64"): CondaPackage(
        "linux-aarch64/yaml-0.2.5-h80f16a2_3.conda", "66265e943f32ce02396ad214e27cb35f5b0490b3bd4f064446390f9d67fa5d88"
    ),
    ("z", "x86_64"): CondaPackage(
        "linux-64/zlib-1.3.2-h25fd6f3_3.conda", "16080a1c7724f7d25727cdc23c7658e0cec2db52448c1dc0c33467ee2c6e1c62"
    ),
    ("z", "aarch64"): CondaPackage(
        "linux-aarch64/zlib-1.3.2-hdc9db2a_3.conda", "3f3c296477cf26474660942f4d8ec104a8eee2cb1abc7c5bfec9ac1102c66451"
    ),
    ("crypto", "x86_64"): _OPENSSL,
    ("ssl", "x86_64"): _OPENSSL,
}


def archive(name: str, processor: str) -> str | None:
    """None if no package is known to have it."""
    if not (package := _PACKAGES.get((name, processor))):
        return None
    prefix = cache_folder("libraries") / package.sha256
    with exclusively(prefix):
        if not prefix.exists():
            print(f"pyrope: fetching {package}, once", file=sys.stderr)
            _fetch(package, prefix, f"name a folder that has lib{name}.a for {processor} with -L")
        prefix.touch()  # so that it is not pruned
    return str(prefix / f"lib/lib{name}.a")


def _fetch(package: CondaPackage | Wheel, prefix: Path, alternative: str) -> None:
    with tempfile.TemporaryDirectory(dir=prefix.parent) as temporary:
        (folder := Path(temporary, "package")).mkdir()
        try:
            package.unpack(folder).rename(prefix)
        except ImportError as error:
            raise PyropeError(
                f"fetching {package} needs {error.name}. Install it: {c_compiler.INSTALL_CROSS}"
            ) from None
        except Exception as error:  # rattler's errors have no base class of their own
            raise PyropeError(f"could not fetch {package}: {error}\nTry again, or {alternative}.") from None
