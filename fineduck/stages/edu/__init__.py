"""FineWeb-Edu's filter for any language: labels from a judge, a model trained on them, scores."""
