"""Fetches a corpus with git.

spaCy projects can fetch git assets themselves, but for a sparse checkout they rewrite https to SSH,
and they hide failures.
"""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..errors import EduError


def clone(source: str, target: Path, folders: Sequence[str], tag: str | None, fault: str) -> Path:
    """Clone a repository, or only the named folders of it. `fault` is the message if git fails."""
    options = ["--depth=1", *([f"--branch={tag}"] if tag else [])]
    options += ["--filter=blob:none", "--sparse"] if folders else []
    commands = [["clone", "--progress", *options, "--", source, str(target)]]
    commands += [["-C", str(target), "sparse-checkout", "set", *folders]] if folders else []
    for arguments in commands:
        command = ["git", "-c", "advice.detachedHead=false", *arguments]
        if not shutil.which("git") or subprocess.run(command, check=False).returncode:
            raise EduError(fault)
    return target
