"""What exports, mixes and samples share."""
