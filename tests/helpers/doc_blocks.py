"""Run the code blocks of a documentation page."""

import os
import re
import subprocess
import sys
from pathlib import Path

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"
# A block that follows a line such as `name.py`: is that file's content.
_BLOCK = re.compile(r"(?:^`(\S+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def extract_blocks(page):
    """Write the files of `page`, and return its other blocks as (language, code) pairs."""
    blocks = []
    for name, language, code in _BLOCK.findall((DOCS_DIRECTORY / page).read_text()):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(code)
        else:
            blocks.append((language, code))
    return blocks


def run_blocks(page):
    """Run each block in a subprocess, and return the combined output."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    output = ""
    for language, code in extract_blocks(page):
        program = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        result = subprocess.run(
            [*program, code], env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        output += result.stderr + result.stdout
    return output
