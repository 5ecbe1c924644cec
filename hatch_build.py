"""Builds the runtime and the core library when a wheel is made."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sources = Path(self.root, "src")
        sys.path.insert(0, str(sources))
        from pyrope.abi import artifacts
        from pyrope.toolchain import c_compiler

        search_path = os.pathsep.join([str(sources), *filter(None, [os.environ.get("PYTHONPATH")])])
        self.run([sys.executable, "-m", "pyrope.packaging"], {**os.environ, "PYTHONPATH": search_path})

        launcher = "build/pyrope-ruby"
        command = [*c_compiler.command(), "-O2", "-s", "-no-pie", "src/pyrope/packaging/launcher.c", "-o", launcher]
        if version == "editable":
            command.append(f"-DINTERPRETER={json.dumps(str(artifacts.INTERPRETER), ensure_ascii=False)}")
        self.run(command)

        build_data["shared_scripts"][launcher] = "pyrope-ruby"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

    def run(self, command: list[str], environment: dict[str, str] | None = None) -> None:
        if status := subprocess.run(command, cwd=self.root, env=environment, check=False).returncode:
            sys.exit(status)
