"""Follow a page of the manual: run its `sh` blocks in order, as if in one shell.

A block that says `# exits with 1` must do so, and any other must succeed. A `text` block right after one
is what it prints, where `…` stands for anything.
"""

import re
import tempfile

from harness import images, processes

_BLOCK = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)


class Reader:
    def __init__(self, page, heading, folder, env):
        text = (images.REPOSITORY / "docs" / page).read_text()
        if heading:
            text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
        self.blocks, self.env = _BLOCK.findall(text), env | {"PWD": str(folder)}

    def stand_in(self, start, **variables):
        """Pass over the next block, which the test does in its own way, and set the variables that it would."""
        script, _ = self.blocks.pop(0)
        assert script.startswith(start), script
        assert all(f"{name}=" in script for name in variables), script
        self.env |= variables

    def run(self):
        """Run the next block, and return its output."""
        script, shown = self.blocks.pop(0)
        with tempfile.NamedTemporaryFile("r") as left:
            keep = f"trap 'env -0 >{left.name}' EXIT\n"
            shell = ["bash", "-aeuo", "pipefail", "-c", f"exec 2>&1\n{keep}{script}"]
            result = processes.run(shell, check=False, env=self.env, cwd=self.env["PWD"], timeout=180)
            self.env = dict(pair.split("=", 1) for pair in left.read().split("\0")[:-1])
        print(script, result.stdout, sep="\n")
        assert result.returncode == ("# exits with 1" in script)
        for line in shown.splitlines():
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("…")))
            assert re.search(pattern, " ".join(result.stdout.split())), line
        return result.stdout

    def run_until(self, start):
        while not self.blocks[0][0].startswith(start):
            self.run()

    def finish(self):
        while self.blocks:
            self.run()
