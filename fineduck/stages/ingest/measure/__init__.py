"""From stored documents to signals."""
