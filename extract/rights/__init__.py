"""What a page says of its own rights, whichever extractor reads its text.

cues.py finds the few pages that are worth a parse, marks.py reads their headers, meta tags and
JSON-LD, and notices.py tells the page's own licence notice from a photo's credit by its place and
its wording. metadata.py reads what a book or a PDF says.
"""
