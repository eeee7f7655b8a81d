"""Seeded changes to a document, most of which leave it well-formed."""

import copy
import json

ODD = [
    *(None, True, False, 0, -1, 1, 0.5, -0.0, 2**31, 2**53, 2**63, 2**70, 10**400, 1e300, 5e-324),
    *("", " ", "x" * 300, "\n\0", "é", "e\u0301", "²", "\u2028", "\ud800", "NaN", "-inf", "1e999", "9" * 5000),
    *("..", "/", "../x", "a//b", "*", "$(X)", "{0}%s", "http://[", "a@b@c", "sha256:", "sha256:" + "0" * 64),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "1970-01-01T00:00:00Z", "9000-12-31T23:59:59Z"),
    *("2026-02-30", "999999999999d", "0s", "100%", "metadata.labels['", "metadata.annotations['x']"),
    *([], [[]], [None], [""], [0], [{}], {}, {"": ""}, {"a": None}, {"a": {}}, {"name": "x"}),
]
SYNTAX = [
    *(b"\0", b"\xff", b"\xef\xbb\xbf", b"\r\n", b"\t", b"\n---\n", b"\n...\n", b'"', b"\\", b"\\ud800", b"{", b"]"),
    *(b"&a ", b"*a ", b"<<: ", b"? ", b"!!binary ", b"!!int ", b"!!set ", b"|\n", b"%YAML 1.1\n", b"[" * 2000),
]


def mutate(data, chance):
    """The first byte, which names the case, is kept."""
    try:
        if chance.random() < 0.9:
            return data[:1] + json.dumps(mangled(json.loads(data[1:]), chance)).encode()
    except ValueError, RecursionError:
        pass
    start = chance.randint(1, max(len(data), 1))
    return data[:start] + chance.choice([b"", *SYNTAX]) + data[start + chance.choice([0, 0, 1, 8, len(data)]) :]


def mangled(document, chance):
    """A copy in which a few values are odd, missing, repeated or taken from elsewhere in the document."""
    document = copy.deepcopy(document)
    for _ in range(chance.choice([1, 1, 2, 3])):
        if not (found := list(_places(document))):
            break
        (parent, key), (other, other_key) = chance.choice(found), chance.choice(found)
        alike = [value for value in ODD if type(value) is type(parent[key])]
        namesakes = [each[name] for each, name in found if name == key]
        match chance.randrange(8):
            case 0:
                del parent[key]
            case 1 if isinstance(parent, list):
                parent.append(copy.deepcopy(parent[key]))
            case 1:
                parent[str(other_key)] = copy.deepcopy(other[other_key])
            case 2 if isinstance(parent, dict):
                parent[chance.choice([value for value in ODD if isinstance(value, str)])] = parent.pop(key)
            case way:
                pool = {3: [other[other_key]], 4: namesakes, 5: alike, 6: alike}.get(way) or ODD
                parent[key] = copy.deepcopy(chance.choice(pool))
    return document


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])
