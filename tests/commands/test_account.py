"""The background compiler's allowance of processor time."""

import os
from pathlib import Path

import pytest

from pyrope.commands.tiering.account import Account


def test_short_runs_save_up_for_a_compile(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(os, "times", lambda: (0.5, 0, 0, 0))  # what each job costs

    def affords(run: str) -> bool:
        account = Account(tmp_path / "account", run, 0, 0.2)
        try:
            return account.affords(3.5)
        finally:
            account.close()

    assert [affords(run) for run in "aabc"] == [False, False, False, True]
