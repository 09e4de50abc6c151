"""Runs the docs: run_pages.py ROOT PREFIX SCRATCH [PAGE...].

Each page starts in a copy of docs/examples. A fenced block whose first line is a comment holding
only a file name is saved as that file, an `sh` block is run, and each line of a `text` block that
directly follows one must be in its output. Links within the project must lead somewhere.
A page that needs JAX runs only where it is named.
"""
import os
import pathlib
import re
import shutil
import subprocess
import sys

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?=(\n```text\n)?)", re.M | re.S)
FILE_NAME = re.compile(r"(?://|/\*|#|!) ([\w./-]+\.\w+)(?: \*/)?\n")
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)]*))?\)")
NEED_JAX = {"jax.md"}


def check_links(page):
    for path, anchor in LINK.findall(re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))):
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name} links to {path}"
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{page.name} links to {path}#{anchor}"


def run_blocks(page, folder, environment):
    commands, output = 0, None
    for language, body, shows_output in BLOCK.findall(page.read_text()):
        if output is not None:
            missing = [line for line in body.splitlines()
                       if line.strip() != "..." and line.strip() not in output]
            assert not missing, f"{page.name} shows {missing}, but the output is:\n{output}"
            output = None
        elif named := FILE_NAME.match(body):
            path = folder / named[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(body[named.end():] if path.suffix == ".json" else body)
        elif language == "sh":
            done = subprocess.run(["bash", "-euo", "pipefail", "-c", body], cwd=folder, text=True,
                                  env=environment, stdin=subprocess.DEVNULL, timeout=600,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            assert done.returncode == 0, f"{page.name}:\n{body}\nfailed with:\n{done.stdout}"
            output = done.stdout if shows_output else None
            commands += 1
    return commands


def main(root, prefix, scratch, *pages):
    environment = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}",
                   "REDIST_PREFIX": str(prefix), "CMAKE_PREFIX_PATH": str(prefix),
                   "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    commands = 0
    for page in pages or [root / "README.md", *sorted(root.glob("docs/*.md"))]:
        folder = shutil.copytree(root / "docs/examples", scratch / page.stem, dirs_exist_ok=True)
        if pages or page.name not in NEED_JAX:
            commands += run_blocks(page, folder, environment)
        check_links(page)
    assert commands > 0


if __name__ == "__main__":
    main(*(pathlib.Path(argument).resolve() for argument in sys.argv[1:]))
