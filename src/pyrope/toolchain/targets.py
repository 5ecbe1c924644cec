"""The kinds of machine that a binary can be built for."""

import os
from dataclasses import dataclass

from pyrope.errors import PyropeError

OLDEST_GLIBC = "2.28"


@dataclass(frozen=True)
class Target:
    processor: str
    libc: str

    def __str__(self) -> str:
        return f"{self.processor}-linux-{self.libc}"

    @property
    def is_static(self) -> bool:
        return self.libc == "musl"

    @property
    def runs_here(self) -> bool:
        return self.processor == HOST.processor


HOST = Target(os.uname().machine, "gnu")
TARGETS = {str(each): each for cpu in ("x86_64", "aarch64") for each in (Target(cpu, "gnu"), Target(cpu, "musl"))}


def target_named(name: str) -> Target:
    if name not in TARGETS:
        raise PyropeError(f"unknown target {name!r}. The targets are {', '.join(TARGETS)}.")
    return TARGETS[name]
