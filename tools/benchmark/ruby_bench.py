"""The programs in a checkout of ruby/ruby-bench."""

from pathlib import Path

from tools.benchmark.engines import Program

HARNESS = Path(__file__).with_name("harness")


def programs(checkout: Path) -> list[Program]:
    folder = checkout.resolve() / "benchmarks"
    paths = {path.stem: path for path in folder.glob("*.rb")}
    for benchmark in (path for path in folder.iterdir() if path.is_dir()):
        if (benchmark / "benchmark.rb").exists():
            paths[benchmark.name] = benchmark / "benchmark.rb"
        else:
            paths |= {f"{benchmark.name}-{path.stem}": path for path in benchmark.glob("*.rb")}
    return [Program(name, paths[name], (HARNESS,), times_itself=True, reads_its_folder=True) for name in sorted(paths)]
