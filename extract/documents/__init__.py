"""Files that are one document each: text, PDF and EPUB."""
