"""Files that hold many records or files: WARC, ZIP, tar, folders and Common Crawl's dumps."""
