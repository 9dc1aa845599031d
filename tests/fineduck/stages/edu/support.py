import random


def graded(count=120):
    """Texts whose label is how many of their five words are a teacher's."""
    draw = random.Random(0)
    teaching, selling = ["theorem", "because", "molecule"], ["discount", "casino", "click"]
    return [
        (
            " ".join(
                [*draw.choices(teaching, k=at % 6), *draw.choices(selling, k=5 - at % 6), str(at)]
            ),
            at % 6,
        )
        for at in range(count)
    ]
