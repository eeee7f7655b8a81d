import pytest

from modelseal.ledger import chain, entries
from tests import builder

Fault = chain.Fault


def written(reasons="abcdef", signer="ledger"):
    head, texts = chain.Head(), []
    for reason in reasons:
        text, head = chain.link(head, entries.Gap(builder.NOW, builder.NOW, reason), builder.NOW)
        texts.append(text)
    return [chain.seal(first, texts[first : first + 2], builder.key(signer)) for first in range(0, len(texts), 2)]


def faults(segments, **expected):
    reader = chain.Reader(**expected)
    for segment in segments:
        reader.read(segment)
    return {problem.fault for problem in reader.problems}


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda a, b: [a.replace('"reason":"', '"reason":"x'), b], Fault.CHAIN_BROKEN),
        (lambda a, b: [a.replace(",", ", ", 1), b], Fault.CHAIN_BROKEN),
        (lambda a, b: [a, b.replace('"reason":"', '"reason":"x')], Fault.SIGNATURE_INVALID),
        (lambda a, b: [b], Fault.CHAIN_BROKEN),
        (lambda a, b: [a], Fault.SIGNATURE_INVALID),
        (lambda a, b: [b, a], Fault.CHAIN_BROKEN),
        (lambda a, b: ["{", b], Fault.ENTRY_MALFORMED),
    ],
)
@pytest.mark.parametrize("place", range(3))
def test_an_edited_removed_or_reordered_entry_fails(spoil, fault, place):
    segments = written()
    assert faults(segments) == set()
    segments[place] = segments[place].model_copy(update={"entries": spoil(*segments[place].entries)})
    assert fault in faults(segments)


def test_a_removed_segment_fails_and_a_cut_tail_needs_a_saved_head():
    first, middle, last = written()
    assert faults([middle, last]) == {Fault.START_MISSING}
    assert faults([first, last]) == {Fault.ENTRIES_MISSING}
    assert faults([first, middle]) == set()
    assert faults([first, middle], saved=[chain.head_of(last)]) == {Fault.HEAD_MISSING}
    assert faults([first, middle, last], saved=[chain.head_of(middle)]) == set()


def test_a_chain_signed_anew_fails_against_a_pinned_key():
    pinned = {builder.key("ledger").public.fingerprint}
    assert faults(written(), pinned=pinned) == set()
    assert faults(written("abxdef", "other"), pinned=pinned) == {Fault.KEY_NOT_PINNED}
