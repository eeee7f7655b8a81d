import pathlib
import re

from modelseal import limits

PAGE = pathlib.Path(__file__).parents[2] / "docs" / "limits.md"
UNITS = {"": 1, " KiB": limits.KIB, " MiB": limits.MIB}


def test_the_manual_gives_every_limit_with_its_value():
    rows = re.findall(r"(?m)^\| `([A-Z_]+)` \| ([\d,]+)( KiB| MiB|) \|", PAGE.read_text())
    documented = {name: int(number.replace(",", "")) * UNITS[unit] for name, number, unit in rows}
    assert documented == {name: value for name, value in vars(limits).items() if name.isupper() and "_" in name}
