"""Each reader that we wrote, on damaged files and under a memory cap."""

import subprocess
import sys

import pytest

from tests.extract import fuzzing
from tests.support import ROOT, need


@pytest.mark.parametrize("reader", fuzzing.READERS)
def test_the_first_cases(reader):
    assert len(set(fuzzing.fuzz(reader, range(40 if reader == "pdf_files" else 150)))) > 1


@pytest.mark.parametrize(("reader", "case"), [("archives", 300), ("zip_files", 38849)])
def test_damage_that_hides_a_record_in_a_name_is_reported(reader, case):
    assert list(fuzzing.fuzz(reader, [case])) == ["reported"]


@pytest.mark.parametrize("reader", fuzzing.READERS)
def test_new_cases_under_a_memory_cap(reader, full_size):
    need(sys.platform == "linux", "the memory cap is Linux's")
    # Reduced, it goes on for a second from where `test_the_first_cases` ends.
    seconds, first = (600, 0) if full_size else (1, 150)
    command = [sys.executable, "-m", fuzzing.__name__, reader, str(seconds), str(first)]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    print(result.stdout, end="")
