"""Every bound on input, in one place. docs/limits.md lists them for users."""

KIB = 1024
MIB = 1024 * KIB

# Files that users hand to the CLI.
FILE_BYTES = 512 * MIB
NESTING_DEPTH = 100
YAML_ALIAS_NODES = 1_000_000

# One release.
RECORD_BYTES = 1 * MIB
CLAIM_BYTES = 4 * MIB
STORED_DEPTH = 1_000  # levels of JSON in a record or claim
CLAIMS_PER_RELEASE = 1_000
BASES_PER_VERDICT = 64  # combinations of approval terms and evaluations that are tried
RECORDS_PER_CLOSURE = 1_000_000
CLOSURE_DEPTH = 100_000
PINNED_FILES = 1_000_000

# Admission. A 1 MB ConfigMap can make a 12 MB review.
REVIEW_BYTES = 16 * MIB
UNCONFIRMED_SECONDS = 60  # how long a replica may go without confirming its restrictions
DENIAL_CHARS = 4_000
FINDINGS_PER_CODE = 20
PATH_STEPS = 50
INPUTS_PER_POD = 1_000

# Objects that modelseal writes. Client-side apply copies an object into an annotation of 256 KiB.
APPLIED_OBJECT_BYTES = 200 * KIB
RETAINED_OBJECT_BYTES = 1 * MIB
CONFIG_MAP_BYTES = 1 * MIB
RETAINED_PER_MODEL = 3

# The ledger's share of etcd.
LEDGER_SEGMENT_BYTES = 256 * KIB
LEDGER_BYTES = 256 * MIB

# A probe's answer.
PROBE_ANSWER_BYTES = 1 * MIB
