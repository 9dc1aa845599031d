"""Sizes past which a record is skipped. Common Crawl cuts pages at 5 MiB, well below them."""

MIB = 1 << 20

RECORD_BYTES = 32 * MIB
# A PDF or an EPUB is mostly pictures and fonts.
BOOK_BYTES = 128 * MIB
PDF_PAGES = 2000
PDF_MEMORY_BYTES = 1024 * MIB
# One JSON value that is not an array must be parsed whole.
JSON_BYTES = 256 * MIB
JSON_VALUES = 8_000_000
CONTAINER_DEPTH = 3
TEXT_CHARACTERS = 8_000_000
# A shard's other columns are held in memory until it is written.
OTHER_COLUMNS = 200
OTHER_VALUE_CHARACTERS = 65_536
PAGE_ELEMENTS = 40_000
# The built-in extractor also stores a node for the text after each end tag and comment.
PAGE_TAGS = 200_000
PAGE_CPU_SECONDS = 30
BOOK_CPU_SECONDS = 300
# A parser that ignores the interrupt has its process killed so much later.
FATAL_EXTRA_CPU_SECONDS = 30

# A compressed stream is abandoned once it has grown to both this size and this ratio,
BOMB_BYTES = 1536 * MIB
BOMB_RATIO = 200
# or to both this many lines and this many for each of its bytes: every line may become a record.
BOMB_LINES = 1_000_000
BOMB_LINES_PER_BYTE = 10
