"""What a page, a book or a site says of its opt-outs and its licence.

prefilter.py finds the few pages that are worth a parse, and marks.py reads their headers, meta tags
and JSON-LD. notices.py and wording.py tell the page's own licence notice from a photo's credit.
These only find mentions: licences.py alone turns a text or an address into a licence's name.
"""
